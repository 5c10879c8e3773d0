"""Applies a model's own formatting, cleaning and tokenization to new definitions."""

import warnings
from collections.abc import Sequence

from gogi.cleaning.clean import apply_edits
from gogi.cleaning.load_edit import compute_edit_digest
from gogi.cleaning.lookup import SenseLookup
from gogi.cleaning.settings import EditPipeline
from gogi.config.model import Config
from gogi.config.registry import BUILT_IN_EDITS
from gogi.dictionary import notation
from gogi.dictionary.builder import format_definition, normalize_whitespace, widen_parentheses
from gogi.dictionary.model import Sense
from gogi.dictionary.plain_text import convert_cell_text
from gogi.errors import GogiError
from gogi.inference.model_directory import ModelManifest
from gogi.installation import PACKAGE_ROOT
from gogi.io.text_files import check_query_text
from gogi.text.definitions import build_sense_texts
from gogi.text.token_tables import SenseText


class HeadwordIgnoredWarning(UserWarning):
    """A definition came with a headword, but the model does not read headwords."""


class TextPreprocessor:
    def __init__(self, manifest: ModelManifest, config: Config, lookup: SenseLookup) -> None:
        self._lookup = lookup
        self.manifest, self.tokenizer = manifest, manifest.tokenizer
        self.edit_pipeline = _resolve_trusted_edits(manifest, config)
        if self.tokenizer.dicdir and config.tokenizer.dicdir and not self.tokenizer.dicdir.is_dir():
            self.tokenizer = config.tokenizer.model_copy(update={"dicdir": config.tokenizer.dicdir.expanduser()})

    def build_texts(self, definitions: Sequence[str | Sense]) -> list[SenseText]:
        senses = [item if isinstance(item, Sense) else self._parse_sense(item) for item in definitions]
        cleaned_senses = apply_edits(senses, self.edit_pipeline, retain_dropped=True, lookup=self._lookup).senses
        return list(build_sense_texts(cleaned_senses, self.tokenizer, self.manifest.headwords_in_text))

    def _parse_sense(self, line: str) -> Sense:
        """Convert `definition` or `headword<TAB>definition` to the sense that the dictionary's reader would yield."""
        check_query_text(line, "a definition")
        fields = line.strip().partition("\t") if "\t" in line.strip() else ("", "", line)
        headword, _, text = map(normalize_whitespace, fields)
        notation.check_limits(text)
        if headword and not self.manifest.headwords_in_text:
            self._warn_headword_ignored()
        format_name, language = self.manifest.dictionary_format, self.manifest.conventions.language
        if format_name in ("wordnet", "kaikki", "gcide", "wn-lmf", "tei") and text[-1:].isalnum():
            text = format_definition(language, [text])
        elif format_name in ("wordnet", "kaikki", "wn-lmf", "tei"):
            text = widen_parentheses(text)
        else:
            text = convert_cell_text(text, language)
        return Sense("", headword, "", (headword,) if headword else (), text, self.manifest.conventions)

    def _warn_headword_ignored(self) -> None:
        fills_placeholders = self.manifest.conventions.placeholders and "fill_spelling" in self.edit_pipeline
        effect = "only fill the placeholders in examples" if fills_placeholders else "are ignored"
        warnings.warn(
            f"headwords {effect}: this model was trained with `hierarchy.headwords_in_text: false`.",
            HeadwordIgnoredWarning,
            skip_file_prefixes=(str(PACKAGE_ROOT),),
        )


def _resolve_trusted_edits(manifest: ModelManifest, config: Config) -> EditPipeline:
    """A model directory is untrusted, so a Python edit runs only from the user's own config."""
    edit_pipeline = dict(manifest.edits)
    for name, stored_edit in manifest.edits.items():
        if stored_edit is None and name not in BUILT_IN_EDITS:
            raise GogiError(f"this model uses an edit `{name}` that this version of gogi lacks. Upgrade gogi.")
        if stored_edit and stored_edit.file:
            edit = edit_pipeline[name] = config.cleaning.edits.get(name)
            if not (edit and edit.file and compute_edit_digest({name: edit}) == manifest.python_edits.get(name)):
                raise GogiError(
                    f"this model's text was cleaned by the Python edit `{name}`, from {stored_edit.file.name}. "
                    "Use --configfile to name the config that defines it, with the code that it had in training."
                )
    return edit_pipeline
