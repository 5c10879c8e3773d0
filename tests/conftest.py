import os

# Before any numeric library loads: the tests run two at a time.
for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ[f"{library}_NUM_THREADS"] = "1"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of a workflow's jobs would compile gogi again

import pytest  # noqa: E402
from installed import installed, own_run  # noqa: E402, F401
from workbench_data import workbench_directory, workbench_run  # noqa: E402, F401


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache" / name)


@pytest.fixture
def write(tmp_path):
    def write_file(text, name="dictionary.txt", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return path

    return write_file


@pytest.fixture
def nltk_data(tmp_path, write):
    """An invented WordNet: move ← walk ← stroll, move ← glide (no Japanese lemma), and two nouns."""
    files = {
        "wordnet/lexnames": "05\tnoun.animal\t1\n30\tverb.change\t2\n38\tverb.motion\t2\n00\tadj.all\t3\n",
        "wordnet/data.verb": (
            "  1 A licence header.\n"
            "00000010 30 v 01 move 0 000 01 + 02 00 | go elsewhere  \n"
            '00000020 38 v 02 walk 0 go_on_foot 0 001 @ 00000010 v 0000 | use the legs (slowly); "we walk 4×3 km";'
            ' "walk on - or off"- A Poet  \n'
            "00000030 38 v 01 stroll 0 001 @ 00000020 v 0000 | walk for fun  \n"
            "00000040 38 v 01 glide 0 001 @ 00000010 v 0000 | slide along  \n"
        ),
        "wordnet/data.noun": (
            "00000010 05 n 01 animal 0 000 | a creature  \n00000020 05 n 01 cat 0 001 @ 00000010 n 0000 | a pet  \n"
        ),
        "wordnet/data.adj": "00000010 00 s 01 quick(a) 0 000 | fast  \n",
        "wordnet/data.adv": "",
        "wordnet/index.sense": (
            "animal%1:05:00:: 00000010 1 3\ncat%1:05:00:: 00000020 1 9\nmove%2:30:00:: 00000010 1 5\n"
            "walk%2:38:00:: 00000020 1 7\ngo_on_foot%2:38:00:: 00000020 1 0\nstroll%2:38:00:: 00000030 1 0\n"
        ),
        "wordnet/verb.exc": "glid glide\n",
        **dict.fromkeys(["wordnet/noun.exc", "wordnet/adj.exc", "wordnet/adv.exc"], ""),
        "omw-1.4/jpn/wn-data-jpn.tab": (
            "# A header\n"
            "00000010-v\tjpn:lemma\t移動+する\n00000010-v\tjpn:def\t0\t場所を変える\n"
            "00000020-v\tjpn:lemma\t歩く\n00000020-v\tjpn:lemma\t歩む\n00000020-v\teng:def\t0\tuse the legs\n"
            "00000020-v\tjpn:def\t0\t(ゆっくり)足で進む\n00000020-v\tjpn:def\t1\t徒歩で行く\n"
            "00000020-v\tjpn:exe\t0\t4×3キロ―長い道を歩く\n"
            "00000030-v\tjpn:lemma\t散歩\n00000030-v\tjpn:def\t0\t楽しみに歩く\n"
            "00000040-v\tjpn:def\t0\t滑らかに動く\n"
            "00000010-n\tjpn:lemma\t動物\n00000010-n\tjpn:def\t0\t生き物\n"
            "00000020-n\tjpn:lemma\t猫\n00000020-n\tjpn:def\t0\t家で飼う獣\n"
        ),
        "jeita/a1.chasen": "雨\tアメ\t雨\t名詞\nが\tガ\n降る\tフル\nEOS\n風\tカゼ\nEOS\n",
    }
    for name, text in files.items():
        write(text, f"nltk/corpora/{name}")
    return tmp_path / "nltk"


@pytest.fixture
def two_gpus(write, monkeypatch):
    """An nvidia-smi that lists two GPUs. PyTorch isn't fooled, so `auto` still falls to the CPU."""
    tool = write("#!/bin/sh\necho 'GPU 0: Toy (UUID: GPU-a)'\necho 'GPU 1: Toy (UUID: GPU-b)'\n", "bin/nvidia-smi")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tool.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
