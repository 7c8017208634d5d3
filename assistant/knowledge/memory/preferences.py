"""Reads what each clause of a note is for or against, so that two notes can be compared."""

from dataclasses import dataclass, replace
from itertools import dropwhile, takewhile

from assistant.knowledge.memory.vocabulary import CHOICES, Token, clauses, content, meanings, tokens

_SERVICES = {"delivery", "contact", "payment", "returns"}
# These say nothing that the choice beside them does not: "send", "in the French language".
_GO_WITHOUT_SAYING = {"hour", "colour", "language", "sending", "collect", "speak", "available"}
_LASTING = {"like", "allergy", "intolerance", "vegan", "vegetarian", "wheelchair", "deaf"}
_HEADS = ("stance", "topic", "ailment", "attribute")
_LIMITS = ("person", "thing", "period")
_SPEAKER = ("i", "je", "j", "we", "nous")
_PREPOSITIONS = ("in", "on", "at", "for", "during", "en", "pour", "chez", "pendant")
_BESIDE = ("with", "near", "avec", "chez", "pres")


@dataclass(frozen=True)
class Preference:
    choices: frozenset[tuple[str, str]]  # Each a kind and its value: ("channel", "email"), ("size", "m").
    scope: frozenset[str]  # For whom, for what and when: "daughter", "invoice", "in August".
    words: frozenset[str]  # Whatever else it says.
    is_negative: bool
    is_exclusive: bool  # One can like two colours, and be at home on two days, but prefers only one.
    is_a_change: bool = False
    is_aside: bool = False  # A reason, or the option that was turned down.

    @property
    def kinds(self) -> frozenset[str]:
        return frozenset(kind for kind, _value in self.choices)

    @property
    def is_lasting(self) -> bool:
        return (self.is_exclusive and bool(self.choices)) or bool(self.scope & _LASTING)


def preferences_in(text: str) -> list[Preference]:
    found: list[Preference] = []
    before: list[Token] = []
    for joint, clause in _statements(tokens(text)):
        if found and not any(token.kind in _HEADS or token.word in _SPEAKER for token in clause):
            # "Allergic to nuts, and [allergic to] eggs."
            carried = (*_HEADS, "person", *(("negation",) if joint in ("and", "or") else ()))
            clause = [token for token in before if token.kind in carried] + clause
        preference, before = _attribute(clause) or _preference(clause), clause
        if found and joint in ("than", "because"):
            preference = replace(
                preference, is_aside=True, is_negative=preference.is_negative or joint == "than"
            )
        found.append(replace(preference, is_a_change=bool(meanings(clause, "change"))))
    chosen = {kind for each in found if not each.is_negative for kind in each.kinds}
    return [
        replace(each, is_aside=True) if each.is_negative and each.kinds & chosen else each for each in found
    ]


def _statements(found: list[Token]) -> list[tuple[str, list[Token]]]:
    """The clauses, each with the condition or the heading that limits it: "in August, use the locker"."""
    statements: list[tuple[str, list[Token]]] = []
    heading: list[Token] = []
    for joint, clause in clauses(found):
        continues_a_list = statements and joint in ("and", "or", "than")
        if not continues_a_list and (limit := _as_a_limit(clause)):
            (statements[-1][1] if statements and joint != "stop" else heading).extend(limit)
        elif content(clause):
            statements.append((joint, heading + clause))
            heading = []
    return statements + [("", heading)] * bool(heading)


def _as_a_limit(clause: list[Token]) -> list[Token]:
    """The clause as a limit on another ("in August"), or nothing if it says something by itself."""
    said, stances = content(clause), meanings(clause, "stance")
    opening = next((token for token in clause if token.kind != "filler"), None)
    if opening and opening.kind == "condition" and (said or opening.meaning == "if") and stances <= {"state"}:
        return [token for token in clause if token.kind not in ("negation", "stance")]
    if stances or not said:
        return []
    if clause[0].word in _PREPOSITIONS and all(token.kind == "word" for token in said):
        return [token._replace(kind="period") for token in said]  # "In an emergency"
    return clause if all(token.kind in (*_LIMITS, "day", "attribute") for token in said) else []


def _preference(clause: list[Token]) -> Preference:
    said = [token for token in content(clause) if token.meaning not in _GO_WITHOUT_SAYING]
    negations = meanings(clause, "negation")
    stances = meanings(clause, "stance") | ({"like"} if "dislike" in negations else set())
    choices = [(token.kind, token.meaning) for token in said if token.kind in CHOICES]
    if "prefer" in stances and len(choices) == 2 and len(dict(choices)) == 1 and not negations:
        choices.pop()  # "I prefer e-mail to the phone."
    topics = meanings(clause, "topic") & _SERVICES
    services = topics | {CHOICES[kind] for kind, _value in choices} & _SERVICES
    scope = (
        {token.meaning for token in said if token.kind in (*_LIMITS, "ailment")} | services | _limits(clause)
    )
    words = {token.meaning for token in said if token.kind not in CHOICES} - scope
    # "I work from home" chooses nothing, where "home delivery", "call me" and a bare "e-mail only" do.
    is_an_order = bool(services) and not words and (not stances or ("like" in stances and bool(negations)))
    is_a_wish = bool(stances & {"prefer", "favourite"} or topics) or is_an_order
    if not is_a_wish:
        scope.add("like" if "like" in stances else "state")
    is_exclusive = is_a_wish and not meanings(clause, "also") and "speak" not in meanings(clause, "thing")
    return Preference(frozenset(choices), frozenset(scope), frozenset(words), bool(negations), is_exclusive)


def _limits(clause: list[Token]) -> set[str]:
    """Unknown words whose place shows that they limit a preference: "Paul prefers", "for damaged items"."""
    head = list(takewhile(lambda token: token.kind != "stance", clause))
    is_own = len(head) == len(clause) or any(
        token.word in (*_SPEAKER, "me") or token.kind in CHOICES for token in head
    )
    condition = dropwhile(lambda token: token.kind != "condition", clause)
    placed = [*([] if is_own else head), *takewhile(lambda token: token.kind != "stance", condition)]
    # "You said that I prefer calls" overturns nothing, and "I never said that I prefer calls" does.
    hearsay = frozenset() if meanings(clause, "negation") else meanings(clause, "report")
    return {
        token.meaning for token in placed if token.kind in ("word", "name") or token.meaning == "if"
    } | hearsay


def _attribute(clause: list[Token]) -> Preference | None:
    """What a person has one of, such as a size, a town or a name."""
    kind, value = _value(clause)
    if not value:
        return None
    # Other words may say whose or which: "my dog's size", "L in jeans". Those of "I've gone up to" do not.
    scope = {token.meaning for token in content(clause) if token.kind not in ("word", "attribute", "fit")}
    is_own = any(token.word in _SPEAKER for token in clause)
    for before, token in zip([None, *clause], clause, strict=False):
        if token.kind == "word" and (not is_own or (before and before.word in _PREPOSITIONS)):
            scope.add(token.meaning)
    scope -= {"phone", *(token.meaning for token in value)}
    choice = kind, " ".join(token.meaning for token in value)
    return Preference(
        frozenset([choice]), frozenset(scope), frozenset(), bool(meanings(clause, "negation")), True
    )


def _value(clause: list[Token]) -> tuple[str, list[Token]]:
    said, named = content(clause), [token.meaning for token in clause if token.kind == "attribute"]
    if fits := [token for token in said if token.kind == "fit" and (named or len(token.word) < 4)]:
        return "size", fits[-1:]
    if len(said) > 1 and said[0].word.startswith(("call", "appel")) and said[1].kind == "name":
        return "name", said[1:]
    if "favourite" in meanings(clause, "stance") and said and said[-1].kind in ("word", "name"):
        return "favourite", content(list(dropwhile(lambda token: token.meaning != "state", clause)))
    after = list(dropwhile(lambda token: token.kind != "attribute", clause))
    if named[-1:] != ["residence"]:
        return "".join(named[-1:]), [token for token in after if token.kind in ("literal", "name")]
    if meanings(after, "literal"):
        return "address", content(after[1:])
    place = list(takewhile(lambda token: token.word not in _BESIDE, after))
    is_uncapitalised = len(place) > 2 and place[-2].word in ("in", "to", "a") and place[-1].kind == "word"
    return "town", [token for token in place if token.kind == "name"] or place[-1:] * is_uncapitalised
