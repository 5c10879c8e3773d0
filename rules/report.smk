# Reads   results/cleaned/, results/tables/
# Writes  the tables of settings, edits and inputs, results/report.html, results/report/, results/summary.txt

EDIT_COUNTS = PLAN.map_settings(ResultPaths.edit_counts)
RUN_INPUTS, RUN_PACKAGES = list_run_inputs(PLAN, RUN.inputs)


rule overview:
    input:
        senses=ResultPaths.senses,
        edges=ResultPaths.edges,
        placement_edges=[PLACEMENT_EDGES] if "placement" in PLAN.tasks else [],
        cleaned_senses=PLAN.map_settings(ResultPaths.cleaned_senses).values(),
        setting_files=[*EDIT_COUNTS.values(), *TOKENS.values(), *VOCABULARIES.values()],
    output:
        settings="results/tables/settings.parquet",
        edits="results/tables/edits.parquet",
    log:
        "results/logs/overview.log",
    benchmark:
        "results/timings/overview.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000),
        runtime=scale_resource(10),
    params:
        **encode_params(
            bases=PLAN.bases,
            hierarchy_splits=HIERARCHY.splits if PLAN.experiments else [],
            setting_files=[
                {
                    "name": name,
                    "senses": ResultPaths.cleaned_senses.format(setting=name),
                    "edits": EDIT_COUNTS[name],
                    "tokens": TOKENS[name],
                    "vocabulary": VOCABULARIES[name],
                }
                for name in PLAN.settings
            ],
        ),
    shell:
        build_command("overview")


# The first training jobs in a directory wait for this rule, which follows the validation of every input. It must then
# be undefined: Snakemake ignores changes to any job below one that reruns, even if an `ancient` input joins the two.
if not Path(ResultPaths.input_check).exists():

    rule checked:
        input:
            dictionary=rules.overview.output.settings if PLAN.definition_vectors else [],
            corpus=rules.count_words.output.words if set(PLAN.used_vectors) - set(PRETRAINED) else [],
            splits=sorted({files.triples for files in PLAN.models}),
            wsd_corpora=WSD_CORPORA if PLAN.wsd_vectors else [],
            pairs=sorted(set(PAIR_FILES.values())),
            vectors=expand(ResultPaths.word_vectors, vectors=sorted(set(PLAN.used_vectors) & set(PRETRAINED))),
        output:
            touch(ResultPaths.input_check),
        localrule: True


rule hash_inputs:
    input:
        sources=[ensure_provenance_marker(), *(identity.path for identity in RUN_INPUTS.values() if identity.is_url)],
        package_markers=expand(ResultPaths.package_marker, archive=RUN_PACKAGES),
    output:
        table="results/tables/inputs.parquet",
    log:
        "results/logs/hash_inputs.log",
    benchmark:
        "results/timings/hash_inputs.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(500),
        runtime=scale_resource(10, 0.001),
    params:
        **encode_params(
            identities=RUN_INPUTS,
            datasets=[name for name, dataset in DATASETS.items() if not dataset.path],
        ),
    shell:
        build_command("hash_inputs")


TASK_RESULTS = [
    (task, str(outputs.effects), str(outputs.controls))
    for task, outputs in [
        ("placement", rules.placement_tables.output),
        ("wsd", rules.wsd_tables.output),
        ("hierarchy", rules.hierarchy_effects.output),
    ]
    if task in PLAN.tasks
]


rule effects:
    input:
        [path for _, *paths in TASK_RESULTS for path in paths],
        LEAK_FILES.values(),
    output:
        effects=add_to_report("results/tables/effects.parquet", "effects", "Scores"),
        controls="results/tables/controls.parquet",
        recommendation=ResultPaths.recommendation,
    log:
        "results/logs/effects.log",
    benchmark:
        "results/timings/effects.tsv"
    priority: 900
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000),
        runtime=scale_resource(10),
    params:
        **encode_params(tasks=TASK_RESULTS, bases=PLAN.bases, leak_files=LEAK_FILES),
    shell:
        build_command("effects")


rule report:
    input:
        tables=PLAN.tables,
        model="results/model/model.json" if PLAN.experiments or PLAN.placement_vectors else [],
        wsd_model=rules.complete_wsd_model.output.manifest if PLAN.wsd_vectors else [],
        search_index=rules.index_search.output if PLAN.definition_vectors else [],
        sense_index=rules.index_senses.output if DATASETS else [],
    output:
        page=add_to_report("results/report.html", "page", "Report"),
        summary="results/summary.txt",
        table_directory=add_to_report(
            directory("results/report/tables"), "table", "Tables", patterns=["{name}.csv", "{name}.tex"]
        ),
        plot_directory=add_to_report(directory("results/report/plots"), "plot", "Plots", patterns=["{name}.svg"]),
    log:
        "results/logs/report.log",
    benchmark:
        "results/timings/report.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000),
        runtime=scale_resource(10),
    params:
        **encode_params(
            config=CONFIG,
            tokens=TOKENS,
            placement_texts=PLACEMENT_TEXTS,
            model_directory=Path("results/model"),
            timing_list=Path(ResultPaths.timing_list),
            texts=compute_digest(PACKAGE_ROOT / "report" / "templates", SOURCES_FILE),
            plugins=[task.target for task in PLAN.tasks.values()],
        ),
    shell:
        build_command("report")


FINAL_TARGETS = [
    *rules.report.output,
    *(rules.export_embeddings.output if PLAN.experiments and HIERARCHY.export else []),
]
