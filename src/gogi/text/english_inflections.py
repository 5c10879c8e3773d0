"""English inflection: suffix rules, common irregular forms, and function words."""

from collections.abc import Iterator

from gogi.dictionary.parts_of_speech import ADJECTIVE, ADVERB, NOUN, VERB

# WordNet's rules of detachment: a suffix, its replacement, and the parts of speech that take it.
SUFFIX_RULES = [
    ("s", "", NOUN | VERB),
    *[(f"{stem}es", stem, NOUN) for stem in ("s", "x", "z", "ch", "sh")],
    ("men", "man", NOUN),
    ("ies", "y", NOUN | VERB),
    *[(suffix, replacement, VERB) for suffix in ("es", "ed", "ing") for replacement in ("e", "")],
    *[(suffix, replacement, ADJECTIVE | ADVERB) for replacement in ("", "e") for suffix in ("er", "est")],
]
# Spelling changes, which WordNet lists as exceptions: tried, dying, happier, knives.
_SPELLING_RULES = [
    ("ied", "y", VERB),
    ("ying", "ie", VERB),
    *[(suffix, "y", ADJECTIVE | ADVERB) for suffix in ("ier", "iest")],
    *[("ves", replacement, NOUN) for replacement in ("f", "fe")],
]
# Each item is a lemma, followed by its forms.
_IRREGULAR_ITEMS = {
    VERB: """arise/arose/arisen awake/awoke/awoken be/am/is/are/was/were/been bear/bore/borne/born beat/beaten
        become/became begin/began/begun bend/bent bid/bade bind/bound bite/bit/bitten bleed/bled blow/blew/blown
        break/broke/broken breed/bred bring/brought build/built burn/burnt buy/bought catch/caught choose/chose/chosen
        cling/clung come/came creep/crept deal/dealt dig/dug do/did/done draw/drew/drawn drink/drank/drunk
        drive/drove/driven dwell/dwelt eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought find/found
        flee/fled fling/flung fly/flew/flown forbid/forbade/forbidden forget/forgot/forgotten forgive/forgave/forgiven
        freeze/froze/frozen get/got/gotten give/gave/given go/went/gone grind/ground grow/grew/grown hang/hung
        have/has/had hear/heard hide/hid/hidden hold/held keep/kept kneel/knelt know/knew/known lay/laid lead/led
        leap/leapt learn/learnt leave/left lend/lent lie/lay/lain light/lit lose/lost make/made mean/meant meet/met
        pay/paid ride/rode/ridden ring/rang/rung rise/rose/risen run/ran say/said see/saw/seen seek/sought sell/sold
        send/sent shake/shook/shaken shine/shone shoot/shot show/shown shrink/shrank/shrunk sing/sang/sung
        sink/sank/sunk sit/sat slay/slew/slain sleep/slept slide/slid speak/spoke/spoken speed/sped spend/spent
        spin/spun spring/sprang/sprung stand/stood steal/stole/stolen stick/stuck sting/stung strike/struck/stricken
        strive/strove/striven swear/swore/sworn sweep/swept swim/swam/swum swing/swung take/took/taken teach/taught
        tear/tore/torn tell/told think/thought throw/threw/thrown tread/trod/trodden understand/understood
        wake/woke/woken wear/wore/worn weave/wove/woven weep/wept win/won wind/wound withdraw/withdrew/withdrawn
        write/wrote/written""",
    NOUN: "child/children foot/feet goose/geese louse/lice mouse/mice ox/oxen tooth/teeth",
    ADJECTIVE | ADVERB: "bad/worse/worst far/farther/farthest good/better/best",
}
IRREGULAR_FORMS = {
    form: (lemma, parts_of_speech)
    for parts_of_speech, items in _IRREGULAR_ITEMS.items()
    for lemma, *forms in (item.split("/") for item in items.split())
    for form in forms
}
_DETERMINERS = "a an the my your his its our their every each another"
_BEFORE_VERBS = "i we they he she will would shall should may might must can could"
_OTHER_FUNCTION_WORDS = """about above after all am and any are as at be been before being between both but by did do
    does for from had has have her here him how if in into is it me no nor not of off on or out over s so some t than
    that them then there these this those to under up us was were what when where which while who whom why with you"""
DETERMINERS, WORDS_BEFORE_VERBS = frozenset(_DETERMINERS.split()), frozenset(_BEFORE_VERBS.split())
FUNCTION_WORDS = DETERMINERS | WORDS_BEFORE_VERBS | frozenset(_OTHER_FUNCTION_WORDS.split())


def iterate_stems(word: str) -> Iterator[tuple[str, int]]:
    """Yield each string of which the lower-case `word` may be a regular inflection, with its parts of speech."""
    for suffix, replacement, parts_of_speech in (*SUFFIX_RULES, *_SPELLING_RULES):
        if word.endswith(suffix) and not word.endswith("ss"):
            stem = word.removesuffix(suffix) + replacement
            if len(stem) > 1:
                yield stem, parts_of_speech
            if len(stem) > 3 and stem[-1] == stem[-2] and suffix != "s":  # stopped, bigger
                yield stem[:-1], parts_of_speech
