"""Finds in a clause what a person has one of: a size, a town, a door code, a name, a favourite."""

from itertools import dropwhile, takewhile

from assistant.memory.vocabulary import CHOICES, GRAMMAR, Token, meanings

Slots = dict[str, frozenset[str]]

_NUMBERED = ("size", "phone_number", "email_address", "door_code", "floor", "residence")
_TOWARDS = ("in", "to", "a", "au", "aux", "en", "sur", "pour", "vers")


def split_attribute(clause: list[Token]) -> tuple[Slots, list[Token]]:
    """The attribute with its value, and the tokens that are left."""
    if "shoe_size" in meanings(clause, "attribute"):
        clause = [*clause, Token("attribute", "size", ""), Token("thing", "shoe", "")]
    clause = _without_origin(clause)
    slot, value = _attribute(clause)
    if not value:
        return {}, clause
    left = [token for token in clause if token not in value and token.kind != "attribute"]
    if slot == "name":
        left = [token for token in left if token.kind != "channel"]
    return {slot: frozenset([" ".join(token.meaning for token in value)])}, left


def _attribute(clause: list[Token]) -> tuple[str, list[Token]]:
    named = {"residence" if each == "move" else each for each in meanings(clause, "attribute")}
    if (fits := _of_kind(clause, "fit")) and (named or len(fits[0].word) < 4):  # "Large" may be any parcel.
        return "size_letter", fits
    if meanings(clause, "literal") and (slot := next((each for each in _NUMBERED if each in named), "")):
        return slot, _of_kind(clause, "literal", *(("name", "word") if slot == "residence" else ()))
    if "residence" in named:
        return ("town", town) if (town := _town(clause)) else ("country", _of_kind(clause, "country"))
    if name := _own_name(clause):
        return "name", name
    return "favourite", _favourite(clause)


def _without_origin(clause: list[Token]) -> list[Token]:
    """Only the second counts in "moved from Lyon to Nantes" and "changed from M to L"."""
    values = [place for place, token in enumerate(clause) if token.kind in ("name", "fit", "literal")]
    is_a_change = meanings(clause, "change") or "move" in meanings(clause, "attribute")
    if not values or not is_a_change:
        return clause
    first = values[0]
    if first and clause[first - 1].word.split(" ")[-1] in ("from", "de", "du", "quitte"):
        arrival = list(dropwhile(lambda token: token.word not in _TOWARDS, clause[first:]))
        if arrival:
            return clause[:first] + arrival
        if "move" in meanings(clause, "attribute"):
            return [*clause, Token("negation", "no_longer", "")]
    return clause


def _town(clause: list[Token]) -> list[Token]:
    after = list(dropwhile(lambda token: token.kind != "attribute", clause))
    place = list(
        takewhile(lambda token: token.word not in ("with", "avec", "chez") and token.kind != "near", after)
    )
    if names := _of_kind(place, "name"):
        return names
    # Typed without a capital. In English, "a" is the article of "in a village".
    leads = ("a", "sur") if after[0].is_french else ("in", "to")
    return place[-1:] if len(place) > 2 and place[-2].word in leads and place[-1].kind == "word" else []


def _own_name(clause: list[Token]) -> list[Token]:
    said = [token for token in clause if token.kind not in GRAMMAR]
    is_naming = bool(said) and (said[0].meaning == "name" or said[0].word.startswith(("call", "appel")))
    return said[1:] if is_naming and all(token.kind == "name" for token in said[1:]) else []


def _favourite(clause: list[Token]) -> list[Token]:
    """What follows the verb in "my favourite tea is sencha"."""
    verb = next((place for place, token in enumerate(clause) if token.word in ("is", "est")), 0)
    if not any(token.meaning in ("favourite", "prefer") for token in clause[:verb]):
        return []
    value = [token for token in clause[verb:] if token.kind not in GRAMMAR]
    return [] if any(token.kind in CHOICES for token in value) else value


def _of_kind(clause: list[Token], *kinds: str) -> list[Token]:
    return [token for token in clause if token.kind in kinds]
