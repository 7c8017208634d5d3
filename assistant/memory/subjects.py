"""Whom each clause is about, so that a sister's town is not taken for the customer's."""

from dataclasses import dataclass

from assistant.memory.claims import Claim, clauses_in
from assistant.memory.vocabulary import GRAMMAR, Token, meanings

SOMEONE = "someone"  # The vocabulary's "he" and "she".
_SELF = {"i", "je", "j", "we", "nous", "on", "me", "moi"}
_OWN = {"my", "our", "mon", "ma", "mes", "notre", "nos"}
_OTHERS = {"they", "their", "his", "her", "ils", "elles", "leur", "sa", "son"}
_BESIDE = {"with", "like", "near", "next to", "avec", "chez", "comme", "pres de"}
_STATES = {"allergy", "intolerance", "vegan", "vegetarian", "wheelchair", "deaf", "left_handed"}
_PERSONAL = {"residence", "move", "size", "shoe_size", "like", "dislike", *_STATES}
_HAS = {"is", "are", "has", "have", "uses", "est", "sont", "a", "ont"}
_DOES = {
    *("lives", "wears", "likes", "loves", "hates", "prefers", "wants", "eats", "speaks", "works"),
    *("habite", "vit", "chausse", "fait du", "porte du", "aime", "adore", "deteste", "prefere"),
}


@dataclass(frozen=True)
class Statement:
    words: list[Token]
    is_negative: bool
    is_personal: bool  # A taste, an allergy, a size or a home, rather than a wish about an order.
    subjects: frozenset[str]  # Empty for the customer.
    mentioned: frozenset[str]  # The subjects, and whoever stands beside them: "with my sister".
    strangers: list[Token]  # A subject that the vocabulary does not know as a person: "my dog", "Paul".
    has_pronoun: bool
    is_about_others: bool  # "They" and "her size", which in a note would mean the customer.


def statements_in(text: str) -> list[Statement]:
    found: list[Statement] = []
    for claim, clause in clauses_in(text):
        found.append(_statement(claim, clause, found[-1] if found else None))
    return found


def _statement(claim: Claim, clause: list[Token], previous: Statement | None) -> Statement:
    named = meanings(clause, "person") - {SOMEONE}
    subjects, mentioned = frozenset(each for each in named if not _is_beside(each, clause)), named
    is_personal = any(map(_is_personal, clause))
    head = clause[: next((place for place, token in enumerate(clause) if _is_personal(token)), None)]
    is_own = any(map(_is_self, head))
    # The French "il vaut mieux livrer le matin" is about nobody.
    has_pronoun = SOMEONE in meanings(clause, "person") and (is_personal or not claim.is_about_service)
    is_about_others = is_personal and not is_own and not named and any(each.word in _OTHERS for each in head)
    strangers = _strangers(head, clause[len(head)]) if is_personal and not is_own and not named else []
    if previous and not subjects and not strangers:
        # A fragment starts with the verb of the clause before it: "[loves] I hate blue".
        says_whose = any(_is_self(token) or token.word in _OWN for token in head or clause[1:3])
        if has_pronoun or is_about_others:
            subjects = previous.mentioned
        if is_personal and not says_whose and not subjects:
            subjects, strangers = previous.subjects, previous.strangers
            has_pronoun = has_pronoun or previous.has_pronoun
            is_about_others = is_about_others or previous.is_about_others
    if previous and all(token.kind in GRAMMAR | {"person"} for token in previous.words):
        mentioned |= previous.mentioned  # "My son and I are allergic."
    return Statement(
        clause,
        claim.is_negative,
        is_personal,
        subjects,
        mentioned | subjects,
        strangers,
        has_pronoun,
        is_about_others,
    )


def _is_self(token: Token) -> bool:
    return token.word in _SELF and (token.word != "on" or token.is_french)


def _is_personal(token: Token) -> bool:
    return (token.meaning in _PERSONAL and token.kind != "word") or token.word in _DOES


def _is_beside(person: str, clause: list[Token]) -> bool:
    """As in "I live with my sister in Paris", but not "with my sister who is allergic"."""
    place = next(place for place, token in enumerate(clause) if token.meaning == person)
    return any(token.word in _BESIDE for token in clause[max(place - 2, 1) : place]) and not any(
        _is_personal(token) or token.word in ("who", "qui") for token in clause[place:]
    )


def _strangers(head: list[Token], trait: Token) -> list[Token]:
    """It takes a verb to make a subject: "my usual size" and "recently moved" have none of their own."""
    words = {token.word for token in head}
    is_a_verb = trait.meaning in ("move", "like") or trait.word in ("live", "vivent")
    if trait.word in _DOES or (trait.meaning in _STATES and words & _HAS) or (is_a_verb and words & _OWN):
        return [token for token in head if token.kind in ("word", "name", "thing", "keeper")][-1:]
    return []
