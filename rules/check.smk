# Reads   results/dictionary/, results/tables/settings.parquet
# Writes  results/tables/patterns.parquet, and the message of the target `check`

from gogi.config.registry import BUILT_IN_EDITS

PATTERNS_TABLE = ResultPaths.table.format(table="patterns")


rule find_patterns:
    input:
        senses=ResultPaths.senses,
        unsampled_senses=ResultPaths.unsampled_senses,
    output:
        patterns=PATTERNS_TABLE,
    log:
        "results/logs/find_patterns.log",
    benchmark:
        "results/timings/find_patterns.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000, 30),
        runtime=scale_resource(10, 0.1),
    params:
        **encode_params(edit_code=compute_edit_stage_digest(dict.fromkeys(BUILT_IN_EDITS))),
    shell:
        build_command("find_patterns")


rule check:
    """Parse, clean, count and find patterns, with no training."""
    input:
        settings=rules.overview.output.settings,
        unread=rules.parse.output.unread,
        patterns=PATTERNS_TABLE,
    log:
        "results/logs/check.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **encode_params(dictionary=CONFIG.dictionary, cleaning=CONFIG.cleaning),
    shell:
        build_command("check")


# A full run does not create this table, but keeps an existing one current.
if Path(PATTERNS_TABLE).exists():
    FINAL_TARGETS.append(PATTERNS_TABLE)
