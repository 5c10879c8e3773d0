# Reads   results/dictionary/, results/tables/settings.parquet
# Writes  the message of the target `check`


rule check:
    """Parse, clean and count, with no training."""
    input:
        settings=rules.overview.output.settings,
    log:
        "results/logs/check.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **encode_params(dictionary=CONFIG.dictionary, cleaning=CONFIG.cleaning),
    shell:
        build_command("check")
