"""Whether a new note repeats or overturns an older one. In doubt it does neither, and both are kept."""

from enum import StrEnum
from functools import lru_cache

from assistant.memory.claims import Claim, claims_in
from assistant.memory.vocabulary import CHOICES

# Liking dogs is neither having one nor walking one.
_UNLIKE = ({"like", "state"}, {"like", ""}, {"prefer", "state"})

_latest_claims = lru_cache(maxsize=1)(claims_in)  # One new note meets every old one.


class Relation(StrEnum):
    KNOWN = "known"  # The older note says it all already.
    MERGED = "merged"  # The new one says it all again, and perhaps more.
    CONTRADICTED = "contradicted"
    DISTINCT = "distinct"


def relation(older: str, newer: str) -> Relation:
    if _bare(older) == _bare(newer):
        return Relation.KNOWN
    old, new = claims_in(older), _latest_claims(newer)
    if not old or not new:
        return Relation.DISTINCT
    if all(any(_includes(each, claim) for each in new) for claim in old):
        return Relation.MERGED
    if all(any(_includes(each, claim, only_details=True) for each in old) for claim in new):
        return Relation.KNOWN
    # A note goes whole, so nothing in it may still be true and unsaid.
    standing = [
        claim for claim in old if not claim.is_aside and not any(_includes(each, claim) for each in new)
    ]
    if standing and all(any(_overturns(each, claim) for each in new) for claim in standing):
        return Relation.CONTRADICTED
    return Relation.DISTINCT


def _includes(full: Claim, part: Claim, *, only_details: bool = False) -> bool:
    if not _are_comparable(full, part) or full.is_negative != part.is_negative:
        return False
    if not _content(part) <= _content(full):
        return False
    added = _content(full) - _content(part)
    if part.is_negative or part.ailments:  # "No green tea" says less than "no tea".
        return added <= {"severe"}
    if only_details:
        return added <= full.details
    return _only_sharpens(added, full)


def _only_sharpens(added: frozenset[str], claim: Claim) -> bool:
    """As "dark blue" does "blue". But "blue cheese" is something else, and "on Mondays" is an exception."""
    if added & (claim.conditions | claim.slots.get("day", frozenset()) | {"for_a_while", "past"}):
        return False
    is_a_choice = claim.is_about_service and bool(claim.slots)
    return added <= claim.details | claim.qualities | (_values(claim) if is_a_choice else frozenset())


def _overturns(new: Claim, old: Claim) -> bool:
    if not _are_comparable(new, old):
        return False
    if new.is_aside and old.stance == "like":  # Whoever prefers coffee to tea may still like tea.
        return False
    if new.is_negative != old.is_negative:
        added = _content(old) - _content(new)
        is_covered = not added or (new.is_negative and not old.ailments and _only_sharpens(added, old))
        return _content(new) <= _content(old) and is_covered
    if new.is_negative or new.is_addition or new.is_aside or new.ailments:
        return False
    if new.slots == old.slots:
        return new.is_change and _is_another_of_the_kind(new, old)
    return new.rest == old.rest and new.slots.keys() == old.slots.keys() and _is_another_choice(new, old)


def _is_another_of_the_kind(new: Claim, old: Claim) -> bool:
    """Another pick-up point, or glossy finishes after matte ones."""
    if new.rest == old.rest:
        return new.is_about_service and bool(new.details and old.details - new.details)
    gone, come = old.rest - new.rest, new.rest - old.rest
    is_swap = bool(gone and come) and gone <= old.qualities and come <= new.qualities
    return is_swap and new.stance == old.stance == "prefer"


def _is_another_choice(new: Claim, old: Claim) -> bool:
    kind, *others = (kind for kind in new.slots if new.slots[kind] != old.slots[kind])
    if others or new.slots[kind] & old.slots[kind]:
        return False
    if not new.is_about_service and new.details != old.details:  # Two sons, or two brands.
        return False
    if kind not in CHOICES:
        return True
    # "At the office on Fridays" may add to "on Mondays", and leather need not be instead of cotton.
    may_add = kind in ("fabric", "drink") or (kind == "day" and len(new.slots) > 1)
    return _is_exclusive(new) and _is_exclusive(old) and not new.is_taste and (new.is_change or not may_add)


def _is_exclusive(claim: Claim) -> bool:
    """One can like two colours, and be at home on two days, but prefers only one."""
    if claim.is_about_service:
        return claim.stance != "state" and "speak" not in claim.rest
    return claim.stance == "prefer"


def _are_comparable(one: Claim, other: Claim) -> bool:
    if (one.people, one.ailments) != (other.people, other.ailments):
        return False
    if one.is_about_service and other.is_about_service:
        return (one.stance == "state") == (other.stance == "state")
    has_attribute = bool(one.slots.keys() - CHOICES.keys())
    return has_attribute or {one.stance, other.stance} not in _UNLIKE


def _values(claim: Claim) -> frozenset[str]:
    return frozenset().union(*claim.slots.values())


def _content(claim: Claim) -> frozenset[str]:
    attributes = claim.slots.keys() - CHOICES.keys()
    return claim.rest | claim.details | _values(claim) | attributes


def _bare(text: str) -> str:
    return " ".join(text.casefold().split()).strip(" .!")
