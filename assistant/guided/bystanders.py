"""Tells the goods that a complaint is about from those that it only names."""

from dataclasses import replace

from assistant.guided import lexicon
from assistant.guided.clauses import Clause, Stance
from assistant.guided.titles import Match, Titles


def with_spared_goods(clauses: list[Clause]) -> list[Clause]:
    """Exclude what is praised or struck out, and what is said to be like it: "les bidons aussi"."""
    read: list[Clause] = []
    for clause in clauses:
        follows_suit = bool(read) and read[-1].stance is Stance.EXCLUDED and clause.is_chained
        is_spared = clause.stance is Stance.NEUTRAL and (
            (lexicon.has("pleased", clause.text) and not lexicon.has("grudging", clause.text))
            or lexicon.has("struck_out", clause.text)
            or (follows_suit and lexicon.has("likewise", clause.text))
        )
        read.append(replace(clause, stance=Stance.EXCLUDED) if is_spared else clause)
    return read


def is_in_passing(
    match: Match, matches: list[Match], words: list[str], clause: Clause, titles: Titles
) -> bool:
    """Whether goods are named for another purpose than to complain of them, as far as wording shows."""
    if lexicon.has("likewise", clause.text):
        return False
    if clause.stance is Stance.NEUTRAL:
        opens_the_clause = all(map(_is_idle, words[: match.position]))
        # "And the mirror has a blotch" goes on with the complaint, in words that no list has.
        is_bare = all(_is_idle(word) or titles.hinted([word], match.lines) for word in words)
        return not is_bare and not (clause.is_chained and opens_the_clause)
    if clause.reason not in ("damaged", "defective") or len(matches) == 1:
        return False
    faults = [
        len(" ".join(words)[: found.end()].split())
        for found in lexicon.cue(clause.reason).finditer(" ".join(words))
    ]
    first = min(each.position for each in matches)
    if len(faults) != 1 or not first < faults[0] <= max(each.position for each in matches):
        return False
    # The helmet is the complaint in "the pump scratched the helmet", and not in "it broke, so my helmet…"
    takes_an_object = clause.reason == "damaged" and words[faults[0]] in lexicon.word_set("determiners")
    return (match.position < faults[0]) == takes_an_object


def _is_idle(word: str) -> bool:
    lists = ("fillers", "courtesies", "determiners", "before_noun", "packs", "all")
    return any(word in lexicon.word_set(name) for name in lists) or lexicon.cardinal(word) is not None
