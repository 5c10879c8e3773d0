"""An invented wordnet in WN-LMF."""

from wn import lmf, validate


def list_validation_codes(path):
    reports = (validate.validate(lexicon, progress_handler=None) for lexicon in lmf.load(path, None)["lexicons"])
    return {code for report in reports for code, check in report.items() if check["items"]}


def format_entry(lexicon, word, *synsets, extra=""):
    senses = "".join(f'<Sense id="{lexicon}-{word}-{name}" synset="{lexicon}-{name}"/>' for name in synsets)
    lemma = f'<Lemma writtenForm="{word}" partOfSpeech="n"/>'
    return f'<LexicalEntry id="{lexicon}-{word}">{lemma}{extra}{senses}</LexicalEntry>\n'


def format_synset(lexicon, name, ili, content="", **relations):
    elements = "".join(
        f'<SynsetRelation relType="{kind}" target="{lexicon}-{target}"/>' for kind, target in relations.items()
    )
    return f'<Synset id="{lexicon}-{name}" ili="{ili}" partOfSpeech="n">{content}{elements}</Synset>\n'


def format_lexicon(name, language, *elements):
    attributes = f'id="{name}" label="Test" language="{language}" email="a@example.com" license="MIT" version="1"'
    return f"<Lexicon {attributes}>\n{''.join(elements)}</Lexicon>\n"


def format_resource(version="1.1"):
    english = format_lexicon(
        "en",
        "en-GB",
        format_entry("en", "vessel", "vessel"),
        format_entry("en", "jug", "jug", "ewer"),
        format_entry("en", "pitcher", "jug"),
        format_entry("en", "ewer", "ewer"),
        format_entry("en", "spout", "spout"),
        format_synset("en", "vessel", "i1", "<Definition>a container (for liquid)</Definition>", hyponym="jug"),
        format_synset(
            "en", "jug", "i2", '<Definition>a vessel that pours</Definition><Example>"a jug of milk"</Example>'
        ),
        format_synset(
            "en", "ewer", "i3", "<Definition>a pouring vessel</Definition>", hypernym="vessel", mero_part="spout"
        ),
        format_synset("en", "spout", "i4", hypernym="ewer"),
    )
    japanese = format_lexicon(
        "ja",
        "ja",
        format_entry("ja", "器", "a", extra='<Form writtenForm="うつわ" script="Hira"/>'),
        format_entry("ja", "水差し", "b"),
        format_synset("ja", "a", "i1", "<Definition>物を入れるもの</Definition>"),
        format_synset("ja", "b", "i2"),
    )
    return wrap_lexicons(english, japanese, version=version)


def wrap_lexicons(*lexicons, version="1.1"):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-{version}.dtd">\n'
        f"<LexicalResource>\n{''.join(lexicons)}</LexicalResource>\n"
    )
