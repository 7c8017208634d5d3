"""Which of its neighbours a quoted sentence needs. One too many does no harm; one too few can reverse it."""

import re
from collections.abc import Sequence

from assistant.knowledge.memory.vocabulary import CHOICES, Token, clauses, content, meanings, tokens

_OPENS_A_QUOTATION = re.compile(r": ?['‘]")  # Other marks are paired when sentences are cut.
_POINTS_BACK = {"that", "this", "ce", "ca", "cela"}
_TURNS = {"negation", "change", "condition"}


def with_surroundings(sentences: Sequence[str], start: int, end: int) -> Sequence[str]:
    """`sentences[start:end]`, with what reports them and the remarks on them. An empty one was withheld."""
    quoted = tokens(" ".join(sentences[start:end]))
    for index in range(start - 1, -1, -1):
        if not (before := sentences[index]):
            break
        reports = meanings(tokens(before), "report") and (index == start - 1 or ":" in before)
        if reports or _OPENS_A_QUOTATION.search(before):
            start = index
    for index in range(end, len(sentences)):
        following = tokens(sentences[index])
        if _is_a_remark(following, quoted):
            end = index + 1
        elif content(following) or not following:  # A courtesy may stand between the two.
            break
    return sentences[start:end]


def _is_a_remark(found: list[Token], quoted: list[Token]) -> bool:
    """Whether a sentence comments on the quoted one: same choice, "that…", or no subject of its own."""
    if not found or (found[-1].meaning == "question" and len(found) > 3):
        return False
    if {token.kind for token in found} & {token.kind for token in quoted} & CHOICES.keys():
        return True
    parts = (clause for _joint, clause in clauses(found))
    opening = next((each for each in parts if any(token.kind != "filler" for token in each)), [])
    if not opening:
        return False
    if opening[0].word in _POINTS_BACK or meanings(opening, "report") or found[0].meaning == "but":
        return True
    subjects, turns = content(opening), any(token.kind in _TURNS for token in opening)
    if turns:
        return len(subjects) <= 1
    return [token.kind for token in subjects] == ["word"] and meanings(opening, "stance") <= {"state"}
