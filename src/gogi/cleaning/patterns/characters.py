"""Classifies characters by their Unicode properties, so that a search can match the shape of text in any script.

The shape of a text has one class symbol per character:

    a  a letter of a script that separates words with spaces     .  a sentence terminator
    h  a letter of a script that does not, other than kana       ,  a comma
    j  hiragana                                                  ;  a semicolon
    k  katakana                                                  :  a colon
    0  a digit                                                   -  a hyphen, apostrophe, slash or quotation mark
    (  an opening bracket                                        |  the notation's mark of a note
    )  a closing bracket                                         *  any other symbol

A space is its own class, as is the line break that separates definitions.
"""

import unicodedata

from gogi.dictionary.scripts import is_unspaced

_CLASS_BY_CHARACTER = {
    character: character_class
    for character_class, characters in {
        "\n": "\n",
        " ": " \u3000",
        ".": ".!?。．！？｡؟।",
        ",": ",、，､،・",
        ";": ";；؛",
        ":": ":：",
        "-": "-‐/／'’‘\"“”„`«»",
        "(": "<＜",
        ")": ">＞",
        "|": "▽",
    }.items()
    for character in characters
}


def classify_character(character: str) -> str:
    """Return the class symbol of `character`."""
    if character in _CLASS_BY_CHARACTER:
        return _CLASS_BY_CHARACTER[character]
    category = unicodedata.category(character)
    if category[0] not in "LM":
        return {"Nd": "0", "Ps": "(", "Pe": ")"}.get(category, "*")
    name = unicodedata.name(character, "")
    if "KATAKANA" in name:
        return "k"
    if "HIRAGANA" in name:
        return "j"
    return "h" if is_unspaced(character) else "a"


def compute_shape(text: str) -> str:
    """Return the class symbol of each character of `text`."""
    return text.translate({ord(character): classify_character(character) for character in set(text)})


def find_closer(opener: str) -> str | None:
    """Return the closing bracket that Unicode pairs with `opener`, or None if there is none."""
    name = unicodedata.name(opener, "").replace("LEFT", "RIGHT").replace("LESS", "GREATER")
    try:
        closer = unicodedata.lookup(name)
    except KeyError:
        return None
    return closer if classify_character(opener) + classify_character(closer) == "()" else None
