# Reads   the corpus: the user's file, the default corpus from the download cache, or results/dictionary/
# Writes  results/corpus/

SHARDS = range(choose_shard_count(CONFIG.corpus))
CORPUS_SENSES = [ResultPaths.senses] * CONFIG.uses_definition_corpus
CORPUS_ARGUMENTS = {
    "language": CONFIG.dictionary.language,
    "corpus": CONFIG.corpus.path and get_local_path(CONFIG.corpus.path),
    "nltk_data": None if CONFIG.corpus.path else CONFIG.nltk_data,
}


rule cut_corpus:
    input:
        source=CORPUS_SENSES or get_source_inputs(CONFIG.corpus.path or CONFIG.nltk_data),
        senses=CORPUS_SENSES,
    output:
        shards=temp(expand("results/corpus/raw/{shard}.blocks", shard=SHARDS)),
    log:
        "results/logs/cut_corpus.log",
    benchmark:
        "results/timings/cut_corpus.tsv"
    priority: 1000
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000),
        runtime=scale_resource(20, 0.02, "corpus"),
    params:
        **encode_params(**CORPUS_ARGUMENTS, user_inputs=["corpus"]),
    shell:
        build_command("cut_corpus")


rule tokenize_shard:
    """Snakemake ignores changes to a rule whose outputs are temporary, so this one records those of `cut_corpus`."""
    input:
        shard="results/corpus/raw/{shard}.blocks",
        source=rules.cut_corpus.input.source,
    output:
        tokens="results/corpus/tokens/{shard}.txt",
        words="results/corpus/tokens/{shard}.parquet",
    log:
        "results/logs/tokenize_shard/{shard}.log",
    benchmark:
        "results/timings/tokenize_shard/{shard}.tsv"
    priority: 1000
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(2000),
        runtime=scale_resource(30, 0.02, "corpus"),
    params:
        **encode_params(
            tokenizer=CONFIG.tokenizer,
            user_inputs=["MeCab dictionary"],
            cut_corpus=[CORPUS_ARGUMENTS, len(SHARDS), RUN.inputs.get("corpus")],
            cut_corpus_code=compute_stage_digest(SCRIPT_DIRECTORY / "cut_corpus.py"),
        ),
    shell:
        build_command("tokenize_shard")


rule count_words:
    input:
        shards=expand(rules.tokenize_shard.output.words, shard=SHARDS),
    output:
        words="results/corpus/words.parquet",
    log:
        "results/logs/count_words.log",
    benchmark:
        "results/timings/count_words.tsv"
    priority: 1000
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(500, 10),
        runtime=scale_resource(10),
    params:
        **encode_params(),
    shell:
        build_command("count_words")


rule count_cooccurrences:
    input:
        tokens=rules.tokenize_shard.output.tokens,
        words=rules.count_words.output.words,
    output:
        counts=temp("results/corpus/cooccurrences/{shard}.bin"),
    log:
        "results/logs/count_cooccurrences/{shard}.log",
    benchmark:
        "results/timings/count_cooccurrences/{shard}.tsv"
    priority: 1000
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1500 + CONFIG.corpus.memory_mb),
        runtime=scale_resource(20, 0.02),
    params:
        **encode_params(
            min_count=CONFIG.vectors.glove.min_count,
            window=CONFIG.vectors.glove.window,
            memory_mb=CONFIG.corpus.memory_mb,
        ),
    shell:
        build_command("count_cooccurrences")


# Each replicate has its own temporary files. Recreating shared ones would start every job downstream of them.
use rule count_cooccurrences as recount_cooccurrences with:
    output:
        counts=temp("results/corpus/cooccurrences/{purpose}-{replicate}/{shard}.bin"),
    log:
        "results/logs/recount_cooccurrences/{purpose}-{replicate}/{shard}.log",
    benchmark:
        "results/timings/recount_cooccurrences/{purpose}-{replicate}/{shard}.tsv"
