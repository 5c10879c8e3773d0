# Reads   results/corpus/, and pretrained vectors
# Writes  results/vectors/, results/tables/coverage.parquet

PRETRAINED = PLAN.pretrained_vectors
PRETRAINING_SHARDS = {
    "fasttext": expand(rules.tokenize_shard.output.tokens, shard=SHARDS),
    "glove": expand(rules.count_cooccurrences.output.counts, shard=SHARDS),
}
REPLICATE_SHARDS = PRETRAINING_SHARDS | {
    "glove": expand(rules.recount_cooccurrences.output.counts, shard=SHARDS, allow_missing=True)
}
# The co-occurrence files are temporary, so `pretrain` records the code that counts them.
COUNTING_DIGESTS = {"glove": compute_stage_digest(SCRIPT_DIRECTORY / "count_cooccurrences.py")}
LEXICONS = {
    name: ResultPaths.lexicon.format(lexicon=lexicon) for name, lexicon in PLAN.similarity.lexicon_by_vectors.items()
}
VOCABULARIES = PLAN.map_settings(ResultPaths.vocabulary)
RUN_VECTORS = {name: ResultPaths.word_vectors.format(vectors=name) for name in CONFIG.vectors.run}
# An input of every training job. It is not `ancient`, so the check also precedes training in a directory's later runs.
COVERAGE_CHECKS = [
    ResultPaths.coverage_check.format(vectors=name)
    for name, vectors in PRETRAINED.items()
    if vectors.path and name in PLAN.used_vectors
]
VECTOR_SOURCES = {
    name: (
        get_source_inputs(vectors.path, "spacy")
        if vectors.path or name == "spacy"
        else get_source_inputs(CONFIG.nltk_data)
    )
    for name, vectors in PRETRAINED.items()
}
PRETRAINING_ARGUMENTS = {
    "memory_mb": lambda wildcards: CONFIG.corpus.memory_mb if wildcards.vectors == "glove" else None,
    "counting_code": lambda wildcards: COUNTING_DIGESTS.get(wildcards.vectors),
    "plugins": lambda wildcards: [PRETRAINERS[wildcards.vectors]],
}


rule pretrain:
    input:
        shards=lambda wildcards: PRETRAINING_SHARDS[wildcards.vectors],
        words=rules.count_words.output.words,
        checks=ancient(ResultPaths.input_check),
        coverage=COVERAGE_CHECKS,
    output:
        word_vectors=ResultPaths.word_vectors,
    log:
        "results/logs/pretrain/{vectors}.log",
    benchmark:
        "results/timings/pretrain/{vectors}.tsv"
    wildcard_constraints:
        vectors="|".join(PRETRAINERS),
    priority: 1000
    conda:
        ENVIRONMENT
    threads: choose_thread_count(CONFIG.corpus)
    resources:
        **RESOURCES.request_pretraining(),
    params:
        **encode_params(
            config=lambda wildcards: getattr(CONFIG.vectors, wildcards.vectors),
            keep_subwords=True,
            **PRETRAINING_ARGUMENTS,
        ),
    shell:
        build_command("pretrain")


# Another pretraining, for a fold or for a hierarchy seed. Only the latter's models read subword vectors.
use rule pretrain as pretrain_replicate with:
    input:
        shards=lambda wildcards: expand(REPLICATE_SHARDS[wildcards.vectors], **wildcards),
        words=rules.count_words.output.words,
        checks=ancient(ResultPaths.input_check),
        coverage=COVERAGE_CHECKS,
    output:
        word_vectors=ResultPaths.replicate_vectors,
    log:
        "results/logs/pretrain_replicate/{vectors}/{purpose}-{replicate}.log",
    benchmark:
        "results/timings/pretrain_replicate/{vectors}/{purpose}-{replicate}.tsv"
    params:
        **encode_params(
            config=PLAN.get_replicate_config,
            keep_subwords=lambda wildcards: wildcards.purpose == "seed",
            **PRETRAINING_ARGUMENTS,
        ),


rule import_vectors:
    input:
        source=lambda wildcards: VECTOR_SOURCES[wildcards.vectors],
    output:
        vectors=ResultPaths.word_vectors,
    log:
        "results/logs/import_vectors/{vectors}.log",
    benchmark:
        "results/timings/import_vectors/{vectors}.tsv"
    wildcard_constraints:
        vectors="|".join(map(re.escape, PRETRAINED)),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(3000, 4, "vectors {vectors}"),
        runtime=scale_resource(10, 0.01, "vectors {vectors}"),
    params:
        **encode_params(
            config=lambda wildcards: PRETRAINED[wildcards.vectors],
            nltk_data=CONFIG.nltk_data,
            user_inputs=lambda wildcards: ["vectors {vectors}" if PRETRAINED[wildcards.vectors].path else "WordNet"],
        ),
    shell:
        build_command("import_vectors")


rule check_coverage:
    input:
        vectors=ResultPaths.word_vectors,
        senses=lambda wildcards: ResultPaths.senses if wildcards.vectors in PLAN.definition_vectors else [],
        lexicon=lambda wildcards: LEXICONS.get(wildcards.vectors, []),
    output:
        touch(ResultPaths.coverage_check),
    log:
        "results/logs/check_coverage/{vectors}.log",
    benchmark:
        "results/timings/check_coverage/{vectors}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000, 0.2),
        runtime=scale_resource(10),
    params:
        **encode_params(
            source=lambda wildcards: str(PRETRAINED[wildcards.vectors].path),
            tokenizer=CONFIG.tokenizer,
            user_inputs=["MeCab dictionary"],
        ),
    shell:
        build_command("check_coverage")


rule coverage_table:
    input:
        vocabularies=VOCABULARIES.values(),
        vectors=RUN_VECTORS.values(),
    output:
        coverage="results/tables/coverage.parquet",
    log:
        "results/logs/coverage_table.log",
    benchmark:
        "results/timings/coverage_table.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000, 0.2),
        runtime=scale_resource(10),
    params:
        **encode_params(vocabularies=VOCABULARIES, vectors=RUN_VECTORS),
    shell:
        build_command("coverage_table")
