# Reads   results/dictionary/
# Writes  results/cleaned/{setting}/, results/graphs/{graph}/edges.parquet

# These digests, not the hashes of the edits' files, trigger reruns, so that a comment in such a file reruns nothing.
with report_user_errors():
    EDIT_DIGESTS = {name: compute_edit_stage_digest(edits) for name, edits in PLAN.edit_pipelines.items()}
    GRAPH_EDIT_DIGESTS = {name: compute_edit_stage_digest(edits) for name, edits in PLAN.graph_edit_pipelines.items()}


rule clean:
    input:
        senses=ResultPaths.senses,
        unsampled_senses=get_setting_lookup_inputs,
        edges=ResultPaths.edges,
    output:
        cleaned_senses=ResultPaths.cleaned_senses,
        edit_counts=ResultPaths.edit_counts,
    log:
        "results/logs/clean/{setting}.log",
    benchmark:
        "results/timings/clean/{setting}.tsv"
    wildcard_constraints:
        setting="[^/@]+",  # not the control, which is the output of `erase_words`
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(500, 40),
        runtime=scale_resource(10, 0.1),
    params:
        **encode_params(
            edit_pipeline=lambda wildcards: PLAN.edit_pipelines[wildcards.setting],
            edit_code=lambda wildcards: EDIT_DIGESTS[wildcards.setting],
            user_inputs=lambda wildcards: list_edit_roles(PLAN.edit_pipelines[wildcards.setting]),
            record_user_inputs=False,
        ),
    shell:
        build_command("clean")


rule keep_edges:
    """Separate from `clean`, so that an edit that drops no sense reruns neither the split nor init."""
    input:
        senses=ResultPaths.senses,
        unsampled_senses=lambda wildcards: get_lookup_inputs(PLAN.graph_edit_pipelines[wildcards.graph]),
        edges=ResultPaths.edges,
    output:
        retained_edges=ResultPaths.graph_edges,
    log:
        "results/logs/keep_edges/{graph}.log",
    benchmark:
        "results/timings/keep_edges/{graph}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(500, 40),
        runtime=scale_resource(10, 0.1),
    params:
        **encode_params(
            edit_pipeline=lambda wildcards: PLAN.graph_edit_pipelines[wildcards.graph],
            edit_code=lambda wildcards: GRAPH_EDIT_DIGESTS[wildcards.graph],
            user_inputs=lambda wildcards: list_edit_roles(PLAN.graph_edit_pipelines[wildcards.graph]),
            record_user_inputs=False,
        ),
    shell:
        build_command("keep_edges")


rule tokenize_definitions:
    input:
        senses=ResultPaths.senses,
        cleaned_senses=ResultPaths.cleaned_senses,
        edges=PLAN.bind_graph(ResultPaths.graph_edges),
    output:
        tokens=ResultPaths.tokens,
        vocabulary=ResultPaths.vocabulary,
    log:
        "results/logs/tokenize_definitions/{setting}.log",
    benchmark:
        "results/timings/tokenize_definitions/{setting}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000, 30),
        runtime=scale_resource(10, 1),
    params:
        **encode_params(
            include_headwords=CONFIG.hierarchy.headwords_in_text,
            tokenizer=CONFIG.tokenizer,
            user_inputs=["MeCab dictionary"],
        ),
    shell:
        build_command("tokenize_definitions")
