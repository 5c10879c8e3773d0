# Reads   results/hierarchy/, and the inputs of each model there
# Writes  the rest of each model directory, results/model/, results/embeddings/

BEST_MODEL_DIRECTORY = "results/model/encoder" if PLAN.placement_vectors else "results/model"
BEST_MODEL_FILES = ["model.safetensors", "vectors.safetensors", "texts.parquet", "triples.parquet", "sources.parquet"]
TEXT_CONFIG = {
    "dictionary": {"format": CONFIG.dictionary.format},
    "tokenizer": CONFIG.tokenizer,
    "cleaning": CONFIG.cleaning,
    "hierarchy": {"headwords_in_text": HIERARCHY.headwords_in_text},
}


rule complete_models:
    """The hard links in each experiment's directory are no outputs, but are recorded in results/hashes/.

    Snakemake would touch them, and so outdate the dependents of their originals.
    """
    input:
        scores=rules.score_tables.output.hierarchy,
        recommendation=ResultPaths.recommendation,
        senses=ResultPaths.senses,
        unsampled_senses=ResultPaths.unsampled_senses,
        sources=ResultPaths.sources,
        common_ranks=COMMON_RANKS.values(),
        model_files=sorted({path for files in PLAN.models for path in files.paths}),
    output:
        best_manifest=f"{BEST_MODEL_DIRECTORY}/model.json",
        best_files=[f"{BEST_MODEL_DIRECTORY}/{name}" for name in BEST_MODEL_FILES],
        manifests=[files.weights.with_name("model.json") for files in PLAN.models],
    log:
        "results/logs/complete_models.log",
    benchmark:
        "results/timings/complete_models.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(500),
        runtime=scale_resource(10),
    params:
        **encode_params(models=PLAN.models, common_ranks=COMMON_RANKS, config=TEXT_CONFIG),
    shell:
        build_command("complete_models")


rule export_embeddings:
    input:
        manifest=rules.complete_models.output.best_manifest,
        senses=ResultPaths.senses,
        encoder=ENCODER_MANIFEST,
    output:
        table="results/embeddings/senses.parquet",
        word2vec="results/embeddings/senses.bin",
    log:
        "results/logs/export_embeddings.log",
    benchmark:
        "results/timings/export_embeddings.tsv"
    conda:
        ENVIRONMENT
    threads: 4 if HIERARCHY.encoder.transformer else 1
    resources:
        mem_mb=scale_resource(4000, 100, by_encoder=True),
        runtime=scale_resource(60, 10, by_encoder=True),
    params:
        **encode_params(config=TEXT_CONFIG, plugins=PLAN.list_model_plugins(HIERARCHY.models)),
    shell:
        build_command("export_embeddings")


if PLAN.placement_vectors:

    rule complete_reranker:
        input:
            selection=rules.select_reranker.output.selection,
            weights=rules.fit_reranker.output.weights,
            candidates=rules.fit_reranker.output.senses,
            senses=ResultPaths.senses,
            unsampled_senses=ResultPaths.unsampled_senses,
            sources=ResultPaths.sources,
            encoder_model=rules.complete_models.output.best_manifest if PLAN.experiments else [],
        output:
            manifest="results/model/model.json",
            files=[f"results/model/{name}" for name in ("model.safetensors", "senses.parquet", "sources.parquet")],
        log:
            "results/logs/complete_reranker.log",
        benchmark:
            "results/timings/complete_reranker.tsv"
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=scale_resource(500),
            runtime=scale_resource(10),
        params:
            **encode_params(config=TEXT_CONFIG),
        shell:
            build_command("complete_reranker")
