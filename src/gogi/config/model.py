"""Every config key, with its type and default. `config.yaml` explains them, and a test keeps the two equal."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, model_validator

from gogi.config.registry import MODELS, READERS, TEXT_ENCODERS

T = TypeVar("T")


def _remove_duplicates[Item](items: list[Item]) -> list[Item]:
    return list(dict.fromkeys(items))


# Names become directory names, and Snakemake reads braces in those.
Name = Annotated[str, Field(pattern=r"^\w[\w.+-]*$", max_length=60)]
UniqueList = Annotated[list[T], AfterValidator(_remove_duplicates)]
NonEmptyList = Annotated[list[T], Field(min_length=1), AfterValidator(_remove_duplicates)]
PositiveFloat = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Fraction = Annotated[float, Field(ge=0, lt=1)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
LANGUAGE_PATTERN = "^[a-z]{2,3}$"  # an ISO 639 code
Language = Annotated[str, Field(pattern=LANGUAGE_PATTERN)]
_TOKENIZERS_BY_LANGUAGE = {"ja": ("mecab", "janome"), "en": ("nltk", "unicode")}
if TYPE_CHECKING:
    DictionaryFormat = str
    ModelType = str
    TextEncoderType = str
else:
    DictionaryFormat, ModelType, TextEncoderType = (Literal[*names] for names in (READERS, MODELS, TEXT_ENCODERS))
DictionaryColumn = Literal["sense_id", "headword", "definition", "parent_id", "reading", "spellings"]
Url = Annotated[str, Field(pattern=r"^https?://\S+$")]
PathOrUrl = Annotated[Url | Path, Field(union_mode="left_to_right")]
VectorsName = Annotated[str, Field(pattern=r"^\w[\w.-]*$", max_length=60)]  # + joins the names that `combined` takes
VectorsFormat = Literal["word2vec", "word2vec-binary", "fasttext-binary"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, validate_default=True)


class DictionaryConfig(Section):
    format: DictionaryFormat = "wordnet"
    language: Language = "ja"
    path: PathOrUrl | None = None
    graph: list[str] = ["verb.change", "verb.communication", "verb.contact"]
    headwords: PositiveInt | None = None
    placeholders: bool = False
    columns: dict[DictionaryColumn, str] = {}


class CorpusConfig(Section):
    path: PathOrUrl | None = None
    shards: Annotated[int, Field(ge=1, le=500)] | None = None
    memory_mb: PositiveInt = 1000


class TokenizerConfig(Section):
    name: Literal["auto", "mecab", "janome", "nltk", "unicode"] = "auto"  # a run's config never has auto
    dicdir: Path | None = None


def list_tokenizers(language: str) -> tuple[str, ...]:
    """Return the tokenizers that support `language`. The first is its default."""
    return _TOKENIZERS_BY_LANGUAGE.get(language, ("unicode",))


class Setting(Section):
    base: Name | None = None
    edits: list[str] = []


_PAPER_STEP_1_EDITS = ["strip_labels", "fill_reading", "normalise_symbols"]
_PAPER_SETTINGS = {
    "A": Setting(),
    "B": Setting(base="A", edits=["drop_label_only"]),
    "B1s": Setting(base="B", edits=[*_PAPER_STEP_1_EDITS, "strip_categories"]),
    "B12": Setting(base="B", edits=[*_PAPER_STEP_1_EDITS, "fill_spelling"]),
    "B123": Setting(base="B12", edits=["strip_notes"]),
    "B1234": Setting(base="B123", edits=["strip_parentheses"]),
    "B12345": Setting(base="B1234", edits=["strip_examples"]),
    "B1s34": Setting(base="B1s", edits=["strip_notes", "strip_parentheses"]),
}


class CustomEdit(Section):
    """A pattern and its replacement, or a Python function in a file."""

    pattern: str | None = None
    replacement: str = ""
    file: Path | None = None
    function: str | None = None
    reads: list[Path] = []
    before: str | None = None
    drops: bool = False


class CleaningConfig(Section):
    run: NonEmptyList[Name] = list(_PAPER_SETTINGS)
    settings: dict[Name, Setting] = _PAPER_SETTINGS
    edits: dict[Name, CustomEdit] = {}


class PretrainingConfig(Section):
    dimensions: PositiveInt = 100
    min_count: PositiveInt = 3
    seed: Seed = 0


class FastTextConfig(PretrainingConfig):
    window: PositiveInt = 5
    epochs: PositiveInt = 5
    min_n: PositiveInt = 2
    max_n: PositiveInt = 4
    buckets: PositiveInt = 200_000


class GloveConfig(PretrainingConfig):
    window: PositiveInt = 10
    epochs: PositiveInt = 15
    x_max: PositiveFloat = 10
    learning_rate: PositiveFloat = 0.05


class VectorFile(Section):
    path: PathOrUrl
    format: VectorsFormat | None = None
    words: PositiveInt | None = None


class VectorsConfig(Section):
    run: NonEmptyList[VectorsName] = ["fasttext", "glove"]
    pretrained: dict[VectorsName, VectorFile] = {}
    fasttext: FastTextConfig = FastTextConfig()
    glove: GloveConfig = GloveConfig()


class ConvEConfig(Section):
    dimensions: Annotated[int, Field(ge=20, multiple_of=10)] = 100
    filters: PositiveInt = 16
    input_dropout: Fraction = 0
    channel_dropout: Fraction = 0
    hidden_dropout: Fraction = 0.1
    label_smoothing: Fraction = 0.1
    bias_start: Literal["prior", "zero"] = "prior"


class EncoderConfig(Section):
    type: TextEncoderType | None = None
    hidden: PositiveInt = 128
    dropout: Fraction = 0
    subwords: bool = True
    standardise: bool = True
    transformer: str | None = None


class TrainingConfig(Section):
    epochs: PositiveInt = 20
    patience: NonNegativeInt = 10
    batch: Annotated[int, Field(ge=2)] = 128
    learning_rate: PositiveFloat = 0.01
    schedule: Literal["decay", "constant"] = "decay"


class JointConfig(TrainingConfig):
    epochs: PositiveInt = 11
    learning_rate: PositiveFloat = 0.002
    group_by_head: bool = True
    table_pace: PositiveFloat = 10
    encoder_start: Literal["fitted", "random"] = "fitted"


class DualConfig(TrainingConfig):
    epochs: PositiveInt = 6
    learning_rate: PositiveFloat = 0.003
    dimensions: PositiveInt = 128
    hidden: PositiveInt = 32
    negatives: PositiveInt = 1000
    encoder_weight: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0.3


class HierarchyConfig(Section):
    models: UniqueList[ModelType] = ["conve"]
    splits: NonEmptyList[Literal["triple", "edge", "headword", "given"]] = ["triple"]
    split_seed: Seed = 0
    seeds: NonEmptyList[Seed] = [0]
    selection: Literal["disjoint", "paper"] = "disjoint"
    headwords_in_text: bool = False
    conve: ConvEConfig = ConvEConfig()
    encoder: EncoderConfig = EncoderConfig()
    init: TrainingConfig = TrainingConfig()
    joint: JointConfig = JointConfig()
    dual: DualConfig = DualConfig()
    export: bool = True


class PlacementConfig(Section):
    folds: Annotated[int, Field(ge=0, le=20)] = 5
    fold_seed: Seed = 0
    vectors: UniqueList[VectorsName] = []


class TransformerConfig(Section):
    name: str | None = None
    fine_tune: bool = False


class NamedSource(Section):
    """Data that gogi provides under `name`, or the user's own data at `path`."""

    name: Name
    path: Path | None = None

    @model_validator(mode="before")
    @classmethod
    def _expand_name(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value


class Dataset(NamedSource):
    format: Literal["pairs", "word2sense", "scws"] | None = None


class VectorSet(NamedSource):
    name: VectorsName
    path: PathOrUrl | None = None  # type: ignore[assignment]
    format: VectorsFormat | None = None
    words: PositiveInt | None = None
    rothe: Path | None = None


class WsdConfig(Section):
    datasets: list[NamedSource] = [NamedSource(name="examples")]
    train: Annotated[Literal["semcor"] | Path, Field(union_mode="left_to_right")] | None = None
    fold_seed: Seed = 0


class AutoExtendConfig(Section):
    steps: NonNegativeInt = 300
    word_weight: PositiveFloat = 0.2
    lexeme_weight: PositiveFloat = 0.2
    relation_weight: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0.6
    relations: UniqueList[Literal["hypernym", "similar", "verb_group", "antonym"]] = [
        "hypernym",
        "similar",
        "verb_group",
    ]


class SimilarityConfig(Section):
    datasets: list[Dataset] = [Dataset(name="simlex999"), Dataset(name="wordsim353")]
    vectors: Annotated[list[VectorSet], Field(min_length=1)] = [VectorSet(name="googlenews")]
    fold_seed: Seed = 0
    autoextend: AutoExtendConfig = AutoExtendConfig()


class Config(Section):
    dictionary: DictionaryConfig = DictionaryConfig()
    corpus: CorpusConfig = CorpusConfig()
    nltk_data: Path | None = None
    tokenizer: TokenizerConfig = TokenizerConfig()
    cleaning: CleaningConfig = CleaningConfig()
    vectors: VectorsConfig = VectorsConfig()
    hierarchy: HierarchyConfig = HierarchyConfig()
    placement: PlacementConfig = PlacementConfig()
    wsd: WsdConfig = WsdConfig()
    transformer: TransformerConfig = TransformerConfig()
    similarity: SimilarityConfig = SimilarityConfig()
    run_name: Name | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    jobs_per_gpu: PositiveInt = 2
    contact: Annotated[str, Field(pattern=r"^[ -~]+$")] | None = None

    @property
    def uses_definition_corpus(self) -> bool:
        """Whether the corpus is the dictionary's own text, as its language has no default corpus."""
        return not self.corpus.path and self.dictionary.language not in ("ja", "en")

    @property
    def is_wsd_stochastic(self) -> bool:
        """Whether the `wsd` model trains an encoder, and so depends on a seed."""
        return bool(self.transformer.name and (self.transformer.fine_tune or self.wsd.train))
