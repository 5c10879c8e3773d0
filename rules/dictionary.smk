# Reads   the dictionary: the user's file, or WordNet from the download cache
# Writes  results/dictionary/, and downloads/ for the URLs in the config

URLS = {str(identity.path): identity.location for identity in RUN.inputs.values() if identity.is_url}


rule fetch:
    """The files stay in the user's cache, outside Snakemake's control, because working directories share them."""
    output:
        marker=ResultPaths.package_marker,
    log:
        "results/logs/fetch/{archive}.log",
    benchmark:
        "results/timings/fetch/{archive}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=1000,
        runtime=120,
    params:
        **encode_params(source=lambda wildcards: get_source(wildcards.archive)),
    shell:
        build_command("fetch")


rule download:
    """This command has no code digest and must never change, so that no file is downloaded twice."""
    output:
        file="downloads/{key}/{name}",
    log:
        "results/logs/download/{key}/{name}.log",
    benchmark:
        "results/timings/download/{key}/{name}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=600,
    params:
        address=lambda wildcards, output: URLS[output.file],
    shell:
        "GOGI_LOG={log:q} gogi_download --address {params.address:q} --file {output.file:q} 2>&1 | tee {log:q} >&2"


rule parse:
    input:
        source=get_source_inputs(CONFIG.dictionary.path),
    output:
        senses=ResultPaths.senses,
        edges=ResultPaths.edges,
        unsampled_senses=ResultPaths.unsampled_senses,
        sources=ResultPaths.sources,
        unread="results/dictionary/unread.csv",
        source_config="results/dictionary/source.json",
    log:
        "results/logs/parse.log",
    benchmark:
        "results/timings/parse.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=scale_resource(1000, 30, "dictionary"),
        runtime=scale_resource(10, 0.1, "dictionary"),
    params:
        **encode_params(
            config=CONFIG.dictionary,
            user_inputs=[role for role in RUN.inputs if role.startswith("dictionary")],
            plugins=[READERS[CONFIG.dictionary.format].target],
        ),
    shell:
        build_command("parse")
