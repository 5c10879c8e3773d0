# Reads   results/vectors/, and WordNet or results/dictionary/
# Writes  results/lexicons/, results/senses/

# By language, the role and the directory of WordNet.
WORDNETS = dict.fromkeys(["en", "ja"], ("WordNet", CONFIG.nltk_data))
if CONFIG.dictionary.format == "wordnet":
    WORDNETS[CONFIG.dictionary.language] = ("dictionary", CONFIG.dictionary.path)
VECTOR_GROUPS = [
    (dataset, group) for dataset, groups in PLAN.similarity.vector_groups_by_dataset.items() for group in groups
]
ROTHE_DIRECTORIES = {name: vectors.rothe for name, vectors in PRETRAINED.items()}


rule wordnet_lexicon:
    input:
        source=lambda wildcards: get_source_inputs(WORDNETS[wildcards.language][1]),
    output:
        lexicon="results/lexicons/wordnet-{language}.parquet",
    log:
        "results/logs/wordnet_lexicon/{language}.log",
    benchmark:
        "results/timings/wordnet_lexicon/{language}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1500),
        runtime=scale_resource(10),
    params:
        **encode_params(
            nltk_data=lambda wildcards: WORDNETS[wildcards.language][1],
            user_inputs=lambda wildcards: [WORDNETS[wildcards.language][0]],
        ),
    shell:
        build_command("wordnet_lexicon")


rule dictionary_lexicon:
    input:
        senses=ResultPaths.senses,
        edges=ResultPaths.edges,
    output:
        lexicon="results/lexicons/dictionary.parquet",
    log:
        "results/logs/dictionary_lexicon.log",
    benchmark:
        "results/timings/dictionary_lexicon.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(500, 60),
        runtime=scale_resource(10, 0.1),
    params:
        **encode_params(),
    shell:
        build_command("dictionary_lexicon")


rule extend:
    input:
        vectors=ResultPaths.word_vectors,
        lexicon=lambda wildcards: LEXICONS[wildcards.vectors],
        checks=ancient(ResultPaths.input_check),
        coverage=COVERAGE_CHECKS,
    output:
        senses=ResultPaths.sense_vectors,
    log:
        "results/logs/extend/{vectors}.log",
    benchmark:
        "results/timings/extend/{vectors}.tsv"
    priority: 950
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=scale_resource(1500, 2.5),
        runtime=scale_resource(20, 0.02),
    params:
        **encode_params(
            config=CONFIG.similarity.autoextend,
            rothe=lambda wildcards: ROTHE_DIRECTORIES.get(wildcards.vectors),
            user_inputs=["senses {vectors}"],
        ),
    shell:
        build_command("extend")


rule export_senses:
    input:
        senses=ResultPaths.sense_vectors,
    output:
        lexemes="results/senses/{vectors}/lexemes.bin",
        synsets="results/senses/{vectors}/synsets.bin",
    log:
        "results/logs/export_senses/{vectors}.log",
    benchmark:
        "results/timings/export_senses/{vectors}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(500, 3),
        runtime=scale_resource(10),
    params:
        **encode_params(),
    shell:
        build_command("export_senses")


rule index_senses:
    input:
        lexicons=sorted(set(LEXICONS.values())),
        senses=expand(rules.export_senses.output, vectors=LEXICONS),
        combined_models=[
            ResultPaths.combined_model.format(dataset=dataset, vectors="+".join(group))
            for dataset, group in VECTOR_GROUPS
        ],
    output:
        index="results/senses/index.parquet",
    log:
        "results/logs/index_senses.log",
    benchmark:
        "results/timings/index_senses.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(500),
        runtime=scale_resource(10),
    params:
        **encode_params(lexicons=LEXICONS),
    shell:
        build_command("index_senses")
