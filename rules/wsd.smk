# Reads   results/dictionary/, results/cleaned/{setting}/senses.parquet, results/vectors/, results/hierarchy/
# Writes  results/wsd/, and the tables of disambiguation scores and predictions

WSD_TRAIN, WSD_TRANSFORMER = CONFIG.wsd.train, CONFIG.transformer.name
WSD_SEEDS = HIERARCHY.seeds if CONFIG.is_wsd_stochastic else [0]
WSD_CORPUS_PATH = "results/wsd/corpora/{dataset}.parquet"
WSD_EXAMPLES = "results/wsd/examples.parquet"
WSD_SOURCES = {dataset.name: dataset.path for dataset in CONFIG.wsd.datasets if dataset.path}
WSD_SOURCES |= {"train": None if WSD_TRAIN == "semcor" else WSD_TRAIN} if WSD_TRAIN else {}
WSD_CORPORA = expand(WSD_CORPUS_PATH, dataset=WSD_SOURCES)
WSD_DATASETS = {
    dataset.name: WSD_CORPUS_PATH.format(dataset=dataset.name) if dataset.path else WSD_EXAMPLES
    for dataset in CONFIG.wsd.datasets
}
USES_EXAMPLES = "examples" in WSD_DATASETS or not WSD_TRAIN
WSD_FILES = {
    "inventory": "results/wsd/inventory.safetensors",
    "datasets": WSD_DATASETS,
    "examples": WSD_EXAMPLES if USES_EXAMPLES else None,
    "corpus": WSD_CORPUS_PATH.format(dataset="train") if WSD_TRAIN else None,
}
WSD_INPUTS = [WSD_FILES["inventory"], *WSD_CORPORA, *[WSD_EXAMPLES] * USES_EXAMPLES]
# A model is trained without the held-out examples. Other data sets are then scored with them restored.
WSD_SENSES = "results/wsd/settings/{setting}/senses.parquet" if USES_EXAMPLES else ResultPaths.cleaned_senses
WSD_COMPLETE_SENSES = [ResultPaths.cleaned_senses] * (USES_EXAMPLES and WSD_DATASETS.keys() != {"examples"})


rule build_inventory:
    input:
        senses=ResultPaths.senses,
        sources=ResultPaths.sources,
        edges=ResultPaths.edges,
        source=rules.parse.input.source,
    output:
        inventory=WSD_FILES["inventory"],
    log:
        "results/logs/build_inventory.log",
    benchmark:
        "results/timings/build_inventory.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000, 30),
        runtime=scale_resource(10, 1),
    params:
        **encode_params(
            is_wordnet=CONFIG.dictionary.format == "wordnet",
            nltk_data=CONFIG.dictionary.path if CONFIG.dictionary.format == "wordnet" else None,
            user_inputs=["dictionary"] if CONFIG.dictionary.format == "wordnet" else [],
        ),
    shell:
        build_command("build_inventory")


rule hold_out_examples:
    input:
        senses=ResultPaths.senses,
        inventory=WSD_FILES["inventory"],
        shards=PRETRAINING_SHARDS["fasttext"] if set(PLAN.definition_vectors) - set(PRETRAINED) else [],
    output:
        dataset=WSD_EXAMPLES,
        remainder="results/wsd/senses.parquet",
    log:
        "results/logs/hold_out_examples.log",
    benchmark:
        "results/timings/hold_out_examples.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(2000, 0.1),
        runtime=scale_resource(20, 0.05),
    params:
        **encode_params(),
    shell:
        build_command("hold_out_examples")


use rule clean as clean_wsd with:
    input:
        senses=rules.hold_out_examples.output.remainder,
        unsampled_senses=get_setting_lookup_inputs,
        edges=ResultPaths.edges,
    output:
        cleaned_senses="results/wsd/settings/{setting}/senses.parquet",
        edit_counts="results/wsd/settings/{setting}/edits.parquet",
    log:
        "results/logs/clean_wsd/{setting}.log",
    benchmark:
        "results/timings/clean_wsd/{setting}.tsv"


rule read_wsd_corpus:
    input:
        inventory=WSD_FILES["inventory"],
        source=lambda wildcards: get_source_inputs(WSD_SOURCES[wildcards.dataset] or CONFIG.nltk_data, "semcor"),
    output:
        instances=WSD_CORPUS_PATH,
    log:
        "results/logs/read_wsd_corpus/{dataset}.log",
    benchmark:
        "results/timings/read_wsd_corpus/{dataset}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(2000, 20, "wsd {dataset}"),
        runtime=scale_resource(10, 0.05, "wsd {dataset}"),
    params:
        **encode_params(
            corpus=lambda wildcards: WSD_SOURCES[wildcards.dataset],
            nltk_data=CONFIG.nltk_data,
            user_inputs=lambda wildcards: (
                ["wsd {dataset}", "wsd {dataset} keys"] if WSD_SOURCES[wildcards.dataset] else ["SemCor"]
            ),
        ),
    shell:
        build_command("read_wsd_corpus")


rule train_wsd:
    input:
        WSD_INPUTS,
        senses=WSD_SENSES,
        complete_senses=WSD_COMPLETE_SENSES,
        vectors=ResultPaths.word_vectors,
        replicate_vectors=lambda wildcards: PLAN.list_fold_vectors(wildcards.vectors),
        encoder=TRANSFORMER_MANIFESTS,
        checks=ancient(ResultPaths.input_check),
        coverage=COVERAGE_CHECKS,
    output:
        predictions="results/wsd/settings/{setting}/{vectors}/seed-{seed}/predictions.parquet",
        weights="results/wsd/settings/{setting}/{vectors}/seed-{seed}/weights.safetensors",
    log:
        "results/logs/train_wsd/{setting}/{vectors}/{seed}.log",
    benchmark:
        "results/timings/train_wsd/{setting}/{vectors}/{seed}.tsv"
    priority: PLAN.get_setting_priority
    conda:
        ENVIRONMENT
    threads: 4 if WSD_TRANSFORMER else 1
    resources:
        **TRANSFORMER_GPU,
        mem_mb=scale_resource(10000 if WSD_TRANSFORMER else 2000, 30, by_encoder=True),
        runtime=scale_resource(300 if WSD_TRANSFORMER else 20, 0.5, by_encoder=True),
    params:
        **encode_params(
            files=WSD_FILES,
            fold_seed=CONFIG.wsd.fold_seed,
            fine_tune=CONFIG.transformer.fine_tune,
            device=TRANSFORMER_DEVICE,
            plugins=[WSD_TRANSFORMER_TRAINER] if WSD_TRANSFORMER else [],
        ),
    shell:
        build_command("train_wsd")


# Each setting's encoders with the first split and seed.
EWISE_LABELS = {"split": HIERARCHY.splits[0], "seed": HIERARCHY.seeds[0]}
EWISE_MODELS = {
    setting: [files for files in PLAN.models if (EWISE_LABELS | {"setting": setting}).items() <= files.labels.items()]
    for setting in PLAN.settings
}


rule score_ewise:
    input:
        WSD_INPUTS,
        senses=ResultPaths.senses,
        cleaned_senses=WSD_SENSES,
        model_files=lambda wildcards: sorted(
            {path for files in EWISE_MODELS[wildcards.setting] for path in files.paths}
        ),
        encoder=ENCODER_MANIFEST,
    output:
        predictions="results/wsd/settings/{setting}/ewise.parquet",
    log:
        "results/logs/score_ewise/{setting}.log",
    benchmark:
        "results/timings/score_ewise/{setting}.tsv"
    priority: PLAN.get_setting_priority
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(3000, 5, by_encoder=True),
        runtime=scale_resource(60, 1, by_encoder=True),
    params:
        **encode_params(
            files=WSD_FILES,
            models=lambda wildcards: EWISE_MODELS[wildcards.setting],
            tokenizer=CONFIG.tokenizer,
            include_headwords=HIERARCHY.headwords_in_text,
            user_inputs=["MeCab dictionary"],
            plugins=PLAN.list_model_plugins(HIERARCHY.models),
        ),
    shell:
        build_command("score_ewise")


WSD_PREDICTION_FILES = [
    label_path(rules.train_wsd.output.predictions, setting=setting, vectors=CONFIG.vectors.run[0], seed=seed)
    for setting in [*PLAN.settings, *PLAN.control_settings]
    for seed in (WSD_SEEDS if setting in PLAN.settings else WSD_SEEDS[:1])
] + [
    label_path(rules.score_ewise.output.predictions, setting=setting, seed=EWISE_LABELS["seed"])
    for setting in PLAN.settings
    if PLAN.experiments
]
WSD_SENSES_BY_SETTING = {name: expand([WSD_SENSES, *WSD_COMPLETE_SENSES], setting=name) for name in PLAN.settings}
WSD_MODEL_LABELS = {"vectors": CONFIG.vectors.run[0], "seed": WSD_SEEDS[0]}
WSD_WEIGHTS = {name: rules.train_wsd.output.weights.format(setting=name, **WSD_MODEL_LABELS) for name in PLAN.settings}


rule wsd_tables:
    input:
        WSD_INPUTS,
        [file["path"] for file in WSD_PREDICTION_FILES],
        [path for paths in WSD_SENSES_BY_SETTING.values() for path in paths],
    output:
        scores=add_to_report("results/tables/wsd.parquet", "wsd", "Scores"),
        predictions="results/tables/wsd_predictions.parquet",
        datasets="results/tables/wsd_datasets.parquet",
        effects="results/wsd/effects.parquet",
        controls="results/wsd/controls.parquet",
    log:
        "results/logs/wsd_tables.log",
    benchmark:
        "results/timings/wsd_tables.tsv"
    priority: 900
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1500, 20),
        runtime=scale_resource(10, 0.2),
    params:
        **encode_params(
            files=WSD_FILES,
            prediction_files=WSD_PREDICTION_FILES,
            senses_by_setting=WSD_SENSES_BY_SETTING,
            bases=PLAN.bases,
            control_base=PLAN.control_base,
            fold_seed=CONFIG.wsd.fold_seed,
            is_stochastic=CONFIG.is_wsd_stochastic,
        ),
    shell:
        build_command("wsd_tables")


rule complete_wsd_model:
    input:
        WSD_WEIGHTS.values(),
        PLAN.map_settings(ResultPaths.cleaned_senses).values(),
        recommendation=ResultPaths.recommendation,
        inventory=WSD_FILES["inventory"],
        vectors=ResultPaths.word_vectors.format(**WSD_MODEL_LABELS),
        sources=ResultPaths.sources,
        encoder=TRANSFORMER_MANIFESTS,
    output:
        manifest="results/wsd/model/model.json",
        model_weights="results/wsd/model/model.safetensors",
        source_texts="results/wsd/model/sources.parquet",
    log:
        "results/logs/complete_wsd_model.log",
    benchmark:
        "results/timings/complete_wsd_model.tsv"
    priority: 900
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(2000, 3),
        runtime=scale_resource(10, 0.1),
    params:
        **encode_params(
            weights=WSD_WEIGHTS,
            cleaned_senses=PLAN.map_settings(ResultPaths.cleaned_senses),
            labels=WSD_MODEL_LABELS,
            transformer_name=TRANSFORMER_NAMES,
        ),
    shell:
        build_command("complete_wsd_model")
