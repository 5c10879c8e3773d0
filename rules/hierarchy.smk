# Reads   results/graphs/{graph}/edges.parquet, results/cleaned/{setting}/tokens.parquet, results/vectors/
# Writes  results/graphs/{graph}/{split}/, results/hierarchy/, results/comparisons/,
#         and the tables of ranks, curves and scores

HIERARCHY = CONFIG.hierarchy
TRAINING_OUTPUTS = ["model.safetensors", "ranks.parquet", "curve.parquet"]
TOKENS = PLAN.map_settings(ResultPaths.tokens)


rule split:
    input:
        senses=ResultPaths.senses,
        edges=ResultPaths.graph_edges,
    output:
        triples=ResultPaths.triples,
    log:
        "results/logs/split/{graph}/{split}.log",
    benchmark:
        "results/timings/split/{graph}/{split}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(500, 40),
        runtime=scale_resource(10),
    params:
        **encode_params(seed=HIERARCHY.split_seed),
    shell:
        build_command("split")


rule train_init:
    input:
        triples=ResultPaths.triples,
        checks=ancient(ResultPaths.input_check),
        coverage=COVERAGE_CHECKS,
    output:
        [f"{ResultPaths.init_directory}/{name}" for name in TRAINING_OUTPUTS],
    log:
        "results/logs/train_init/{graph}/{split}/{seed}.log",
    benchmark:
        "results/timings/train_init/{graph}/{split}/{seed}.tsv"
    priority: PLAN.get_graph_priority
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **RESOURCES.request_training("init"),
    params:
        **encode_params(
            config=HIERARCHY.model_dump(include={"selection", "conve", "init"}),
            device=CONFIG.device,
        ),
    shell:
        build_command("train_init")


# One rule for each registered model: train_joint for `conve`, and train_dual.
for model_type, entry in MODELS.items():
    init_sections = ["conve"] if entry.starts_from_init else []

    rule:
        name:
            f"train_{entry.section}"
        input:
            triples=PLAN.bind_graph(ResultPaths.triples),
            tokens=ResultPaths.tokens,
            vectors=lambda wildcards: PLAN.get_seed_vectors(wildcards.vectors, int(wildcards.seed)),
            transformer_vectors=[ResultPaths.transformer_vectors] if TRANSFORMER else [],
            initial_weights=PLAN.bind_graph(rules.train_init.output[0]) if entry.starts_from_init else [],
            checks=ancient(ResultPaths.input_check),
            coverage=COVERAGE_CHECKS,
        output:
            [f"{ResultPaths.model_directory}/{name}".replace("{model}", model_type) for name in TRAINING_OUTPUTS],
        log:
            f"results/logs/train_{entry.section}/{{setting}}/{{vectors}}/{{split}}/{{seed}}.log",
        benchmark:
            f"results/timings/train_{entry.section}/{{setting}}/{{vectors}}/{{split}}/{{seed}}.tsv"
        priority: PLAN.get_setting_priority
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **RESOURCES.request_training(entry.section),
        params:
            **encode_params(
                model_type=model_type,
                section=entry.section,
                config=HIERARCHY.model_dump(include={"selection", "encoder", entry.section, *init_sections}),
                device=CONFIG.device,
                plugins=PLAN.list_model_plugins([model_type]),
            ),
        shell:
            build_command("train_model")


rule baselines:
    input:
        triples=PLAN.bind_graph(ResultPaths.triples),
        tokens=ResultPaths.tokens,
        vectors=expand(ResultPaths.word_vectors, vectors=CONFIG.vectors.run),
    output:
        ranks=expand(ResultPaths.baseline_ranks, vectors=CONFIG.vectors.run, allow_missing=True),
    log:
        "results/logs/baselines/{setting}/{split}.log",
    benchmark:
        "results/timings/baselines/{setting}/{split}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000, 2),
        runtime=scale_resource(20),
    params:
        **encode_params(subwords=HIERARCHY.encoder.subwords),
    shell:
        build_command("baselines")


# Every experiment has its own rows for the init and the baselines, which it shares with others.
MODEL_DIRECTORIES = {name: ResultPaths.model_directory for name in HIERARCHY.models}
if any(MODELS[name].starts_from_init for name in HIERARCHY.models):
    MODEL_DIRECTORIES["conve-init"] = ResultPaths.init_directory
RANK_FILES, HISTORY_FILES = (
    [
        label_path(f"{template}/{file_name}", model=name, **key._asdict())
        for key in PLAN.experiments
        for name, template in MODEL_DIRECTORIES.items()
    ]
    for file_name in ("ranks.parquet", "curve.parquet")
)
RANK_FILES += [label_path(ResultPaths.baseline_ranks, **key._asdict()) for key in PLAN.experiments]


rule score_tables:
    input:
        [file["path"] for file in RANK_FILES + HISTORY_FILES],
    output:
        ranks="results/tables/ranks.parquet",
        curves="results/tables/curves.parquet",
        hierarchy=add_to_report("results/tables/hierarchy.parquet", "hierarchy", "Scores"),
    log:
        "results/logs/score_tables.log",
    benchmark:
        "results/timings/score_tables.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000, 100),
        runtime=scale_resource(10, 0.2),
    params:
        **encode_params(rank_files=RANK_FILES, history_files=HISTORY_FILES, selection=HIERARCHY.selection),
    shell:
        build_command("score_tables")


# Graphs with one name are equal. Whether two names give equal edges is known only when the job runs.
MODEL_PAIRS = {
    setting: [
        (PLAN.get_model_files(**files.labels | {"setting": base}), files)
        for files in PLAN.models
        if files.labels["setting"] == setting
    ]
    for setting, base in PLAN.bases.items()
    if base in PLAN.settings and PLAN.graph_by_setting[base] != PLAN.graph_by_setting[setting]
}
CONTROL_RANK_FILES = [
    label_path(f"{ResultPaths.model_directory}/ranks.parquet", model=name, **key._asdict())
    for key in PLAN.control_experiments
    for name in HIERARCHY.models
]
COMMON_RANKS = {setting: ResultPaths.common_ranks.format(setting=setting) for setting in MODEL_PAIRS}


rule rerank:
    """Separate from training, so that no model depends on the graph of another setting."""
    input:
        lambda wildcards: sorted(
            {path for pair in MODEL_PAIRS[wildcards.setting] for files in pair for path in files.paths}
        ),
    output:
        ranks=ResultPaths.common_ranks,
    log:
        "results/logs/rerank/{setting}.log",
    benchmark:
        "results/timings/rerank/{setting}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(4000, 2),
        runtime=scale_resource(30, 0.05),
    params:
        **encode_params(
            pairs=lambda wildcards: MODEL_PAIRS[wildcards.setting],
            plugins=PLAN.list_model_plugins(HIERARCHY.models),
        ),
    shell:
        build_command("rerank")


rule hierarchy_effects:
    input:
        [file["path"] for file in CONTROL_RANK_FILES],
        scores=rules.score_tables.output.hierarchy,
        ranks=rules.score_tables.output.ranks,
        common_ranks=COMMON_RANKS.values(),
        tokens=TOKENS.values(),
    output:
        effects="results/comparisons/effects.parquet",
        controls="results/comparisons/controls.parquet",
    log:
        "results/logs/hierarchy_effects.log",
    benchmark:
        "results/timings/hierarchy_effects.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000, 100),
        runtime=scale_resource(10, 0.2),
    params:
        **encode_params(
            tokens=TOKENS,
            common_ranks=COMMON_RANKS,
            control_files=CONTROL_RANK_FILES,
            bases=PLAN.bases,
            control_base=PLAN.control_base,
            models=HIERARCHY.models,
        ),
    shell:
        build_command("hierarchy_effects")
