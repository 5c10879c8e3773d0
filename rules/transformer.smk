# Reads   results/cleaned/{setting}/tokens.parquet, results/placement/{setting}/, and the pretrained transformers
# Writes  results/encoder.json, results/cleaned/{setting}/transformer.safetensors for `hierarchy.encoder.transformer`
#         results/transformer.json, results/placement/{setting}/transformer.safetensors for `transformer.name`

TRANSFORMER = CONFIG.hierarchy.encoder.transformer
ENCODER_MANIFEST = [ResultPaths.encoder_manifest] if TRANSFORMER else []
# For `transformer.name`, in the rules that use it if it is set.
TRANSFORMER_NAMES = [CONFIG.transformer.name] if CONFIG.transformer.name else []
TRANSFORMER_MANIFESTS = [ResultPaths.transformer_manifest] * len(TRANSFORMER_NAMES)
TRANSFORMER_GPU = RESOURCES.gpu if TRANSFORMER_NAMES else {}
TRANSFORMER_DEVICE = CONFIG.device if TRANSFORMER_NAMES else "cpu"


rule fetch_encoder:
    """Local, because compute nodes may have no network. A Hub model's files stay in the Hugging Face cache."""
    input:
        ensure_provenance_marker(),
    output:
        manifest=ResultPaths.encoder_manifest,
    log:
        "results/logs/fetch_encoder.log",
    benchmark:
        "results/timings/fetch_encoder.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=600,
    params:
        **encode_params(name=TRANSFORMER, user_inputs=["transformer"]),
    shell:
        build_command("fetch_encoder")


rule run_transformer:
    input:
        tokens=ResultPaths.tokens,
        encoder=ENCODER_MANIFEST,
    output:
        vectors=ResultPaths.transformer_vectors,
    log:
        "results/logs/run_transformer/{setting}.log",
    benchmark:
        "results/timings/run_transformer/{setting}.tsv"
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        **RESOURCES.gpu,
        mem_mb=scale_resource(6000, 200, by_encoder=True),
        runtime=scale_resource(30, 20, by_encoder=True),
    params:
        **encode_params(device=CONFIG.device),
    shell:
        build_command("run_transformer")


rule fetch_transformer:
    """Local, as is fetch_encoder."""
    input:
        ensure_provenance_marker(),
    output:
        manifest=ResultPaths.transformer_manifest,
    log:
        "results/logs/fetch_transformer.log",
    benchmark:
        "results/timings/fetch_transformer.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=600,
    params:
        **encode_params(name=CONFIG.transformer.name, user_inputs=["placement transformer"]),
    shell:
        build_command("fetch_encoder")


rule encode_placement_texts:
    input:
        texts=ResultPaths.placement_texts,
        encoder=[ResultPaths.transformer_manifest],
    output:
        vectors=ResultPaths.placement_transformer_vectors,
    log:
        "results/logs/encode_placement_texts/{setting}.log",
    benchmark:
        "results/timings/encode_placement_texts/{setting}.tsv"
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        **RESOURCES.gpu,
        mem_mb=scale_resource(6000, 200, by_encoder=True),
        runtime=scale_resource(30, 20, by_encoder=True),
    params:
        **encode_params(device=CONFIG.device),
    shell:
        build_command("encode_placement_texts")


use rule encode_placement_texts as encode_placement_queries with:
    input:
        texts=ResultPaths.placement_queries,
        encoder=[ResultPaths.transformer_manifest],
    output:
        vectors=ResultPaths.placement_query_vectors,
    log:
        "results/logs/encode_placement_queries/{setting}.log",
    benchmark:
        "results/timings/encode_placement_queries/{setting}.tsv"
