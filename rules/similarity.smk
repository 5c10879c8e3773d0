# Reads   the data sets, results/lexicons/, results/vectors/, results/senses/, and each setting's text and models
# Writes  results/similarity/, and the tables of predictions, similarity and importance

DATASETS = {dataset.name: dataset for dataset in CONFIG.similarity.datasets}
PAIRS = "results/similarity/{dataset}/pairs-{lexicon}.parquet"
SCORE_DIRECTORY = "results/similarity/{dataset}/{vectors}"
# By data set and by the name of one set of vectors, or of a group joined with +.
PAIR_FILES = {
    (dataset, name): PAIRS.format(dataset=dataset, lexicon=PLAN.similarity.lexicon_by_vectors[group[0]])
    for dataset, group in VECTOR_GROUPS
    for name in (*group, "+".join(group))
}
ENCODER_PAIR_FILES = {
    dataset: PAIRS.format(dataset=dataset, lexicon=lexicon)
    for dataset, lexicon in PLAN.similarity.encoder_lexicon_by_dataset.items()
}
# The controls are scored once per experiment, with the first of its models in the registry.
CONTROL_MODEL = next((name for name in MODELS if name in HIERARCHY.models), None)


rule look_up_pairs:
    """Local, because it may download the data set."""
    input:
        lexicon=ResultPaths.lexicon,
    output:
        pairs=PAIRS,
    log:
        "results/logs/look_up_pairs/{dataset}/{lexicon}.log",
    benchmark:
        "results/timings/look_up_pairs/{dataset}/{lexicon}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(500, 40),
        runtime=scale_resource(10),
    params:
        **encode_params(dataset=lambda wildcards: DATASETS[wildcards.dataset], user_inputs=["pairs {dataset}"]),
    shell:
        build_command("look_up_pairs")


rule score_vectors:
    input:
        pairs=lambda wildcards: PAIR_FILES[wildcards.dataset, wildcards.vectors],
        vectors=ResultPaths.word_vectors,
        senses=ResultPaths.sense_vectors,
    output:
        predictions=f"{SCORE_DIRECTORY}/predictions.parquet",
        importance=f"{SCORE_DIRECTORY}/importance.parquet",
    log:
        "results/logs/score_vectors/{dataset}/{vectors}.log",
    benchmark:
        "results/timings/score_vectors/{dataset}/{vectors}.tsv"
    priority: 900
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(2000, 2.5),
        runtime=scale_resource(60),
    params:
        **encode_params(seed=CONFIG.similarity.fold_seed),
    shell:
        build_command("score_vectors")


rule score_combined:
    """Here `vectors` may be several names, joined with +."""
    input:
        pairs=lambda wildcards: PAIR_FILES[wildcards.dataset, wildcards.vectors],
        lexicon=lambda wildcards: LEXICONS[wildcards.vectors.split("+")[0]],
        vectors=lambda wildcards: expand(ResultPaths.word_vectors, vectors=wildcards.vectors.split("+")),
        senses=lambda wildcards: expand(ResultPaths.sense_vectors, vectors=wildcards.vectors.split("+")),
        encoder=TRANSFORMER_MANIFESTS,
    output:
        predictions=f"{SCORE_DIRECTORY}/combined.parquet",
        model=ResultPaths.combined_model,
    log:
        "results/logs/score_combined/{dataset}/{vectors}.log",
    benchmark:
        "results/timings/score_combined/{dataset}/{vectors}.tsv"
    priority: 900
    conda:
        ENVIRONMENT
    threads: 4 if TRANSFORMER_NAMES else 1
    resources:
        **TRANSFORMER_GPU,
        mem_mb=scale_resource(6000 if TRANSFORMER_NAMES else 2000, 2.5),
        runtime=scale_resource(60),
    params:
        **encode_params(
            seed=CONFIG.similarity.fold_seed,
            transformer_name=TRANSFORMER_NAMES,
            device=TRANSFORMER_DEVICE,
            tokenizer=CONFIG.tokenizer,
            user_inputs=["MeCab dictionary"],
        ),
    shell:
        build_command("score_combined")


rule tokenize_paired:
    input:
        senses=ResultPaths.senses,
        cleaned_senses=ResultPaths.cleaned_senses,
        pairs=ENCODER_PAIR_FILES.values(),
    output:
        tokens="results/cleaned/{setting}/paired_tokens.parquet",
    log:
        "results/logs/tokenize_paired/{setting}.log",
    benchmark:
        "results/timings/tokenize_paired/{setting}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000, 30),
        runtime=scale_resource(10, 0.2),
    params:
        **encode_params(
            include_headwords=HIERARCHY.headwords_in_text,
            tokenizer=CONFIG.tokenizer,
            user_inputs=["MeCab dictionary"],
        ),
    shell:
        build_command("tokenize_paired")


rule score_encoder:
    input:
        pairs=ENCODER_PAIR_FILES.values(),
        tokens=rules.tokenize_paired.output.tokens,
        model_files=lambda wildcards: PLAN.get_model_files(**wildcards).paths,
        encoder=ENCODER_MANIFEST,
    output:
        predictions=f"{ResultPaths.model_directory}/similarity.parquet",
    log:
        "results/logs/score_encoder/{setting}/{vectors}/{split}/{model}-{seed}.log",
    benchmark:
        "results/timings/score_encoder/{setting}/{vectors}/{split}/{model}-{seed}.tsv"
    priority: PLAN.get_setting_priority
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(3000, 3, by_encoder=True),
        runtime=scale_resource(20, 0.1, by_encoder=True),
    params:
        **encode_params(
            pairs=ENCODER_PAIR_FILES,
            model=lambda wildcards: PLAN.get_model_files(**wildcards),
            include_controls=lambda wildcards: wildcards.model == CONTROL_MODEL,
            fold_seed=CONFIG.similarity.fold_seed,
            plugins=lambda wildcards: PLAN.list_model_plugins([wildcards.model]),
        ),
    shell:
        build_command("score_encoder")


PREDICTION_FILES, IMPORTANCE_FILES = (
    [label_path(template, dataset=dataset, vectors=name) for dataset, group in VECTOR_GROUPS for name in group]
    for template in rules.score_vectors.output
)
PREDICTION_FILES += [
    label_path(rules.score_combined.output.predictions, dataset=dataset, vectors="+".join(group))
    for dataset, group in VECTOR_GROUPS
]
if ENCODER_PAIR_FILES:
    # Without the label `model`, as a file has that column for its model and the controls.
    PREDICTION_FILES += [
        label_path(rules.score_encoder.output.predictions.replace("{model}", model_type), **key._asdict())
        for key in PLAN.experiments
        for model_type in HIERARCHY.models
    ]


rule similarity_tables:
    input:
        [file["path"] for file in PREDICTION_FILES + IMPORTANCE_FILES],
    output:
        predictions="results/tables/predictions.parquet",
        similarity=add_to_report("results/tables/similarity.parquet", "similarity", "Scores"),
        importance="results/tables/importance.parquet",
    log:
        "results/logs/similarity_tables.log",
    benchmark:
        "results/timings/similarity_tables.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000, 100),
        runtime=scale_resource(10, 0.2),
    params:
        **encode_params(prediction_files=PREDICTION_FILES, importance_files=IMPORTANCE_FILES),
    shell:
        build_command("similarity_tables")
