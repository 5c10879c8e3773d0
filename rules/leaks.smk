# Reads   results/dictionary/, results/placement/edges.parquet, results/wsd/senses.parquet
# Writes  results/cleaned/{setting}/leaks.parquet

# An edit that reads only the sense's own text cannot leak, so the other settings need no job.
LEAK_FILES = {
    setting: path
    for setting, path in PLAN.map_settings(ResultPaths.leaks).items()
    if list_nonlocal_edits(PLAN.edit_pipelines[setting])
}


rule check_leaks:
    input:
        senses=ResultPaths.senses,
        unsampled_senses=get_setting_lookup_inputs,
        edges=PLACEMENT_EDGES,
        wsd_senses=rules.hold_out_examples.output.remainder if "examples" in WSD_DATASETS else [],
    output:
        table=ResultPaths.leaks,
    log:
        "results/logs/check_leaks/{setting}.log",
    benchmark:
        "results/timings/check_leaks/{setting}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1500, 150),
        runtime=scale_resource(20, 1),
    params:
        **encode_params(
            edit_pipeline=lambda wildcards: PLAN.edit_pipelines[wildcards.setting],
            edit_code=lambda wildcards: EDIT_DIGESTS[wildcards.setting],
            user_inputs=lambda wildcards: list_edit_roles(PLAN.edit_pipelines[wildcards.setting]),
            record_user_inputs=False,
        ),
    shell:
        build_command("check_leaks")
