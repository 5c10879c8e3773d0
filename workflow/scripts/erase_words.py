"""Erase the words of a setting's definitions, for the no-words control."""

from pathlib import Path

from gogi.cleaning.erasure import erase_words
from gogi.io.formats import read_columns, write_table
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage


def main(senses: Input[Path], erased_senses: Output[Path]) -> None:
    sense_ids, definitions = read_columns(senses, "sense_id", "definition")
    write_table(erased_senses, {"sense_id": sense_ids, "definition": list(map(erase_words, definitions))})


if __name__ == "__main__":
    run_stage(main)
