"""Whether a new note repeats or overturns an older one. In doubt it does neither, and both are kept."""

from enum import StrEnum
from functools import lru_cache

from assistant.knowledge.memory.preferences import Preference, preferences_in

_latest_preferences = lru_cache(maxsize=1)(preferences_in)  # One new note meets every old one.


class Relation(StrEnum):
    KNOWN = "known"  # The older note says it all already.
    MERGED = "merged"  # The new one says it all again, and perhaps more.
    CONTRADICTED = "contradicted"
    DISTINCT = "distinct"


def relation(older: str, newer: str) -> Relation:
    if _bare(older) == _bare(newer):
        return Relation.KNOWN
    old, new = preferences_in(older), _latest_preferences(newer)
    if not old or not new:
        return Relation.DISTINCT
    unsaid = [each for each in old if not any(_includes(other, each) for other in new)]
    if not unsaid:
        return Relation.MERGED
    if all(any(_includes(other, each) for other in old) for each in new):
        return Relation.KNOWN
    # A note is replaced whole, so every lasting wish in it must be overturned. Its asides do not count.
    standing = [each for each in unsaid if each.is_lasting and not each.is_aside] or unsaid
    if all(any(_overturns(other, each) for other in new) for each in standing):
        return Relation.CONTRADICTED
    return Relation.DISTINCT


def says_it_all(text: str, other: str) -> bool:
    return _bare(text) == _bare(other) or relation(other, text) == Relation.MERGED


def _includes(full: Preference, part: Preference) -> bool:
    if (full.is_negative, full.scope, full.choices) != (part.is_negative, part.scope, part.choices):
        return False
    # "The locker at the station" says all that "the locker" does, but "blue cheese" is not "blue".
    may_add = part.is_exclusive and bool(part.choices) and not part.is_negative
    return part.words <= full.words if may_add else part.words == full.words


def _overturns(new: Preference, old: Preference) -> bool:
    if new.scope - {"state"} != old.scope - {"state"}:
        return False
    if new.is_negative != old.is_negative:
        return _is_the_opposite(new, old)
    if new.is_negative or not (new.is_exclusive and old.is_exclusive):
        return False
    if new.choices == old.choices:  # "Glossy finishes from now on", after matte ones.
        is_a_swap = len(new.words - old.words) == len(old.words - new.words) == 1
        return new.is_a_change and is_a_swap and bool(new.choices or new.scope or new.words & old.words)
    changed = {kind for kind, _value in new.choices ^ old.choices}
    is_another = len(changed) == 1 and new.kinds == old.kinds and not new.choices > old.choices
    if changed <= {"hue", "fabric", "drink"} and new.words != old.words:  # Blue plates, and white cups.
        return False
    # "At the office on Fridays" may add to "at the office on Mondays".
    return is_another and (changed != {"day"} or len(new.kinds) == 1)


def _is_the_opposite(new: Preference, old: Preference) -> bool:
    refused, wanted = (new, old) if new.is_negative else (old, new)
    # "I hate tea" covers green tea, but "I love green tea" leaves a dislike of other teas.
    if not (new.choices <= old.choices if new.is_negative else new.choices == old.choices):
        return False
    if refused.choices and refused.is_exclusive and wanted.is_exclusive:
        return not (refused.words and wanted.words - refused.words)  # Another neighbour, perhaps.
    if new.is_negative and "like" in old.scope and (new.words or new.choices):
        return new.words <= old.words
    return (new.choices, new.words) == (old.choices, old.words)


def _bare(text: str) -> str:
    return " ".join(text.casefold().split()).strip(" .!")
