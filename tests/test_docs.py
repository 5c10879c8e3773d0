import re

import pytest
import yaml
from examples import ROOT

from gogi.config.load import load_config
from gogi.config.model import Config
from gogi.version import VERSION

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def flatten_config(values, prefix=""):
    for key, value in values.items():
        if isinstance(value, dict) and value and key != "settings":
            yield from flatten_config(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def test_the_config_reference_has_every_key_and_its_default():
    reference = (ROOT / "docs/config.md").read_text("utf-8").partition("## Keys")[2]
    rows = re.findall(r"^\| `([\w.]+)` \| (?:`(.*?)`)?", reference, re.MULTILINE)
    documented = {key: yaml.safe_load(default) for key, default in rows}
    defaults = dict(flatten_config(Config().model_dump(mode="json")))
    for values in (documented, defaults):
        for key in ("similarity.datasets", "similarity.vectors", "wsd.datasets"):
            values[key] = [source if isinstance(source, str) else source["name"] for source in values[key]]
    assert documented == defaults | {"cleaning.settings": None}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_link_targets_exist(page):
    for link in re.findall(r"\]\(((?!http)[^)]+)\)", page.read_text("utf-8")):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("preset", sorted(ROOT.glob("presets/*.yaml")), ids=lambda preset: preset.stem)
def test_each_preset_is_valid_and_listed(preset):
    assert load_config([preset]) != Config()
    assert f"| `{preset.stem}` |" in (ROOT / "docs/config.md").read_text("utf-8")


def test_the_version_is_the_same_everywhere():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))["version"] == VERSION
    assert f"## {VERSION}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")
