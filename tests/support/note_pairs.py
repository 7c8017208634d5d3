"""Labelled pairs of texts, in sections: `[label]`, then one `first | second` a line."""

from assistant.knowledge.memory.comparison import Relation, relation

_LABELS = {
    Relation.KNOWN: "repeat",
    Relation.MERGED: "repeat",
    Relation.CONTRADICTED: "contradiction",
    Relation.DISTINCT: "distinct",
}


def read_pairs(path):
    pairs, label = [], ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            pairs.append((label, *line.split(" | ")))
    return pairs


def label_of(older, newer):
    return _LABELS[relation(older, newer)]
