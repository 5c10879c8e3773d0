# gogi: from a dictionary to sense vectors, and to which cleaning of its definitions helps.


report: "workflow/captions/workflow.rst"


include: "rules/common.smk"
include: "rules/terminal.smk"
include: "rules/dictionary.smk"
include: "rules/cleaning.smk"
include: "rules/controls.smk"
include: "rules/corpus.smk"
include: "rules/vectors.smk"
include: "rules/transformer.smk"
include: "rules/hierarchy.smk"
include: "rules/placement.smk"
include: "rules/wsd.smk"
include: "rules/leaks.smk"
include: "rules/search.smk"
include: "rules/trained.smk"
include: "rules/senses.smk"
include: "rules/similarity.smk"
include: "rules/report.smk"
include: "rules/check.smk"


rule all:
    default_target: True
    input:
        lambda wildcards: list_target_files(workflow.rules, FINAL_TARGETS),
