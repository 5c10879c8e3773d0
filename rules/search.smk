# Reads   results/dictionary/, results/wsd/inventory.safetensors, results/vectors/
# Writes  results/search/


rule index_search:
    input:
        senses=ResultPaths.senses,
        inventory=WSD_FILES["inventory"],
        vectors=expand(ResultPaths.word_vectors, vectors=PLAN.definition_vectors[:1]),
        encoder=TRANSFORMER_MANIFESTS,
        checks=ancient(ResultPaths.input_check),
        coverage=COVERAGE_CHECKS,
    output:
        index="results/search/index.safetensors",
    log:
        "results/logs/index_search.log",
    benchmark:
        "results/timings/index_search.tsv"
    conda:
        ENVIRONMENT
    threads: 4 if TRANSFORMER_NAMES else 1
    resources:
        **TRANSFORMER_GPU,
        mem_mb=scale_resource(8000 if TRANSFORMER_NAMES else 2000, 100),
        runtime=scale_resource(200 if TRANSFORMER_NAMES else 10, 0.5),
    params:
        **encode_params(transformer_name=TRANSFORMER_NAMES, device=TRANSFORMER_DEVICE),
    shell:
        build_command("index_search")
