"""The lists of `data/words.yaml`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from orders.rules.keywords import stem


@dataclass(frozen=True)
class Wording:
    padding: frozenset[str]
    before_a_size: frozenset[str]
    qualities: dict[str, frozenset[str]]  # By stem, the stems that mean the same.
    goods: dict[str, frozenset[str]]


@cache
def wording() -> Wording:
    lists = yaml.safe_load((Path(__file__).parent / "data" / "words.yaml").read_text(encoding="utf-8"))
    return Wording(
        frozenset(" ".join(lists["padding"].values()).split()),
        frozenset(lists["before_a_size"].split()),
        _synonyms(lists["qualities"]),
        _synonyms(lists["goods"]),
    )


def _synonyms(lines: list[str]) -> dict[str, frozenset[str]]:
    groups = [frozenset(map(stem, line.split())) for line in lines]
    return {each: group for group in groups for each in group}
