# Reads   the cleaned senses of the first setting that has no base in the run
# Writes  the same without their words, as the setting @no-words, which each task then runs as it does any other

from gogi.cleaning.erasure import NO_WORDS


rule erase_words:
    input:
        senses=f"results/{{directory}}/{PLAN.control_base}/senses.parquet",
    output:
        erased_senses=f"results/{{directory}}/{NO_WORDS}/senses.parquet",
    log:
        "results/logs/erase_words/{directory}.log",
    benchmark:
        "results/timings/erase_words/{directory}.tsv"
    wildcard_constraints:
        directory="cleaned|wsd/settings",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(500, 40),
        runtime=scale_resource(10, 0.1),
    params:
        **encode_params(),
    shell:
        build_command("erase_words")
