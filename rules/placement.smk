# Reads   results/dictionary/, results/cleaned/{setting}/senses.parquet, results/vectors/
# Writes  results/placement/, and the tables of placement scores and ranks

# WordNet's `dictionary.graph` limits only the hierarchy task, so this task parses it again without that limit.
PLACEMENT_EDGES = "results/placement/edges.parquet" if CONFIG.dictionary.format == "wordnet" else ResultPaths.edges
PLACEMENT_TEXTS = PLAN.map_settings(ResultPaths.placement_texts)
FINE_TUNES = CONFIG.transformer.fine_tune
PLACEMENT_SEEDS = HIERARCHY.seeds if FINE_TUNES else [0]
PLACEMENT_ARGUMENTS = {"device": CONFIG.device if FINE_TUNES else "cpu", "plugins": [FINE_TUNER] if FINE_TUNES else []}
PLACEMENT_FOLDS = {"fold_count": CONFIG.placement.folds, "fold_seed": CONFIG.placement.fold_seed}
PLACEMENT_RESOURCES = (RESOURCES.gpu if FINE_TUNES else {}) | {
    "mem_mb": scale_resource(8000 if FINE_TUNES else 1500, 40),
    "runtime": scale_resource(600 if FINE_TUNES else 20, 1),
}


rule parse_placement:
    input:
        source=rules.parse.input.source,
    output:
        senses="results/placement/senses.parquet",
        edges="results/placement/edges.parquet",
    log:
        "results/logs/parse_placement.log",
    benchmark:
        "results/timings/parse_placement.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1500),
        runtime=scale_resource(10),
    params:
        **encode_params(
            config=CONFIG.dictionary.model_copy(update={"graph": []}),
            user_inputs=["dictionary"],
            plugins=[READERS[CONFIG.dictionary.format].target],
        ),
    shell:
        build_command("parse_placement")


rule tokenize_placement:
    input:
        senses=ResultPaths.senses,
        cleaned_senses=ResultPaths.cleaned_senses,
        edges=PLACEMENT_EDGES,
    output:
        texts=ResultPaths.placement_texts,
        queries=ResultPaths.placement_queries,
    log:
        "results/logs/tokenize_placement/{setting}.log",
    benchmark:
        "results/timings/tokenize_placement/{setting}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000, 30),
        runtime=scale_resource(10, 1),
    params:
        **encode_params(
            linked_only=bool(CONFIG.dictionary.headwords),
            tokenizer=CONFIG.tokenizer,
            user_inputs=["MeCab dictionary"],
        ),
    shell:
        build_command("tokenize_placement")


rule cross_validate:
    input:
        texts=ResultPaths.placement_texts,
        queries=ResultPaths.placement_queries,
        edges=PLACEMENT_EDGES,
        vectors=lambda wildcards: [
            ResultPaths.word_vectors.format(**wildcards),
            *PLAN.list_fold_vectors(wildcards.vectors),
        ],
        transformer_vectors=[ResultPaths.placement_transformer_vectors] if CONFIG.transformer.name else [],
        query_vectors=[ResultPaths.placement_query_vectors] if CONFIG.transformer.name else [],
        fine_tuned_encoder=[ResultPaths.transformer_manifest] if FINE_TUNES else [],
        checks=ancient(ResultPaths.input_check),
        coverage=COVERAGE_CHECKS,
    output:
        ranks="results/placement/{setting}/{vectors}/seed-{seed}/ranks.parquet",
    log:
        "results/logs/cross_validate/{setting}/{vectors}/{seed}.log",
    benchmark:
        "results/timings/cross_validate/{setting}/{vectors}/{seed}.tsv"
    priority: PLAN.get_setting_priority
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **PLACEMENT_RESOURCES,
    params:
        **encode_params(**PLACEMENT_FOLDS, **PLACEMENT_ARGUMENTS),
    shell:
        build_command("cross_validate")


rule rank_by_layout:
    input:
        senses=ResultPaths.senses,
        edges=PLACEMENT_EDGES,
    output:
        ranks="results/placement/layout_ranks.parquet",
        candidates="results/placement/layout_candidates.parquet",
    log:
        "results/logs/rank_by_layout.log",
    benchmark:
        "results/timings/rank_by_layout.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1500, 60),
        runtime=scale_resource(20, 0.5),
    params:
        **encode_params(linked_only=bool(CONFIG.dictionary.headwords), **PLACEMENT_FOLDS),
    shell:
        build_command("rank_by_layout")


PLACEMENT_RANK_FILES = [
    label_path(rules.cross_validate.output.ranks, setting=setting, vectors=vectors, seed=seed)
    for setting in [*PLAN.settings, *PLAN.control_settings]
    for vectors in PLAN.placement_vectors
    for seed in (PLACEMENT_SEEDS if setting in PLAN.settings else PLACEMENT_SEEDS[:1])
]
# Each setting's candidate for results/model has the first vectors and the first seed.
PLACEMENT_EXPERIMENTS = [
    {
        "labels": {"setting": setting, "vectors": vectors, "seed": PLACEMENT_SEEDS[0]},
        "mrr": None,
        "texts": PLACEMENT_TEXTS[setting],
        "vectors": ResultPaths.word_vectors.format(vectors=vectors),
        "transformer_vectors": CONFIG.transformer.name
        and ResultPaths.placement_transformer_vectors.format(setting=setting),
    }
    for setting in PLAN.settings
    for vectors in PLAN.placement_vectors[:1]
]


rule placement_tables:
    input:
        [file["path"] for file in PLACEMENT_RANK_FILES],
        PLACEMENT_TEXTS.values(),
        layout_ranks=rules.rank_by_layout.output.ranks,
        layout_candidates=rules.rank_by_layout.output.candidates,
    output:
        scores=add_to_report("results/tables/placement.parquet", "placement", "Scores"),
        ranks="results/tables/placement_ranks.parquet",
        effects="results/placement/effects.parquet",
        controls="results/placement/controls.parquet",
    log:
        "results/logs/placement_tables.log",
    benchmark:
        "results/timings/placement_tables.tsv"
    priority: 900
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000, 40),
        runtime=scale_resource(10, 0.2),
    params:
        **encode_params(
            rank_files=PLACEMENT_RANK_FILES,
            texts=PLACEMENT_TEXTS,
            bases=PLAN.bases,
            control_base=PLAN.control_base,
            is_stochastic=FINE_TUNES,
        ),
    shell:
        build_command("placement_tables")


rule select_reranker:
    input:
        recommendation=ResultPaths.recommendation,
        effects=rules.placement_tables.output.effects,
    output:
        selection="results/placement/selection.json",
    log:
        "results/logs/select_reranker.log",
    benchmark:
        "results/timings/select_reranker.tsv"
    priority: 900
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(500),
        runtime=scale_resource(10),
    params:
        **encode_params(experiments=PLACEMENT_EXPERIMENTS),
    shell:
        build_command("select_reranker")


rule fit_reranker:
    input:
        selection=rules.select_reranker.output.selection,
        edges=PLACEMENT_EDGES,
        encoder=[ResultPaths.transformer_manifest] if CONFIG.transformer.name else [],
        candidates=sorted(
            {
                path
                for item in PLACEMENT_EXPERIMENTS
                for key in ("texts", "vectors", "transformer_vectors")
                if (path := item[key])
            }
        ),
    output:
        weights="results/placement/model.safetensors",
        senses="results/placement/candidates.parquet",
    log:
        "results/logs/fit_reranker.log",
    benchmark:
        "results/timings/fit_reranker.tsv"
    priority: 900
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **PLACEMENT_RESOURCES,
    params:
        **encode_params(transformer=CONFIG.transformer, **PLACEMENT_ARGUMENTS),
    shell:
        build_command("fit_reranker")
