"""Inputs that several test files share."""

import random
from pathlib import Path

from gogi.dictionary.model import Edge

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "resources" / "sample" / "dictionary.txt"

ENTRY = """\
Headword たたむ【畳む】
7001-0-0-0-0((五他))
7001-0-0-1-0<1>折って小さくする。「布団（ふとん）を―」▽「たとむ」とも言った。
7001-0-0-2-0<2>〔商〕続けてきた事をやめる。
7001-0-0-2-1<ア>（店などを）閉じる。「店を―」
7001-0-0-2-2<イ>《多く「…に―」の形で》心にしまう。派生｜たたみ
"""


def build_random_tree(size, seed=0):
    rng = random.Random(seed)
    return [Edge(f"s{child:03}", f"s{rng.randrange(child):03}") for child in range(1, size)]
