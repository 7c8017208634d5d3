"""Splits a message that asks for several things into one part for each."""

import re
from dataclasses import dataclass

from assistant.language.guided import lexicon
from assistant.language.guided.intents import classify
from assistant.language.guided.labels import CHANGES, IDLE, Intent
from assistant.language.guided.plain_words import stem
from assistant.language.guided.postal import read_address
from assistant.language.guided.reader import Reader
from assistant.language.guided.return_questions import subject_of
from assistant.language.guided.utterance import Utterance, heard
from assistant.language.guided.variants import wish_in

MAX_CHARACTERS = 700  # A longer message is a story, and is read by its gist.
MAX_REQUESTS = 4
_LINK = r"(?:and also|and|also|plus|btw|by the way|et aussi|et puis|et|aussi|sinon|au fait|par ailleurs|ps)"
_OPENER = (
    r"(?:can|could|will|would|do|does|is|are|has|have|how|what'?s?|when|where'?s?|why|who|i|i'd|i'm|my|the"
    r"|please|pls|send|cancel|tell|swap|exchange|deliver|ship|need|livrez|changez|mettez|[eé]changez"
    r"|est[- ]ce|comment|combien|quel\w*|quand|o[uù]|pourquoi|puis|peut|pouvez"
    r"|pourriez|avez|vous|j\w*|c|il|ma|mon|mes|le|la|les|l|annulez|envoyez|dites|merci de"
    r"|(?:de |d')?(?:savoir|avoir|changer|annuler|retourner)|know|get|change|return|track|check)\b"
)
BOUNDARY = re.compile(
    rf"(?:(?<=[.!?;])\s+|\n+)(?:{_LINK}\b[\s,:]*)*|,?\s+(?:(?:oh|ah) )?(?:{_LINK}\b[\s,:]*)+(?={_OPENER})"
    rf"|,\s+(?={_OPENER})",
    re.IGNORECASE,
)
WISHES = (
    *("wants", "about_action", "not_received", "payment", "invoice", "got"),
    *("other_destination", "has_moved", "swapping", "about_changing"),
)
# What starts a flow comes first, as the others can be answered in passing.
PRECEDENCE = (
    *("return", "exchange", "cancel_order", "change_address", "return_label"),
    *("order_status", "refund_status", "change_order", "product", "question"),
)


@dataclass(frozen=True)
class Part:
    said: Utterance
    intent: Intent


def split_requests(
    said: Utterance, reader: Reader, *, asked: str | None
) -> tuple[Utterance, tuple[Part, ...]]:
    """The main request, with all that is no request, and then the others."""
    if len(said.text) > MAX_CHARACTERS or said.asks_for_a_person or reader.taught(said):
        return said, ()
    starts = [0, *(found.end() for found in BOUNDARY.finditer(said.text))]
    ends = [*(found.start() for found in BOUNDARY.finditer(said.text)), len(said.text)]
    pieces = {span: heard(said.text[slice(*span)]) for span in zip(starts, ends, strict=True)}
    asking = [span for span, piece in pieces.items() if _may_ask(piece)][:MAX_REQUESTS]
    if len(asking) == 1 and len(pieces) > 1 and _inquires(question := pieces[asking[0]]):
        rest = heard(" ".join(piece.text for piece in pieces.values() if piece is not question))
        return _question_and_remark(said, question, rest, reader, asked)
    if len(asking) < 2:
        return said, ()
    reader.prepare([pieces[span] for span in asking])
    found = {span: _part(pieces[span], reader) for span in asking}
    requests = {span: part for span, part in found.items() if _is_a_request(part)}
    ranked = sorted(requests, key=lambda span: PRECEDENCE.index(requests[span].intent.name))
    kept: list[tuple[int, int]] = []
    for span in ranked:
        if all(_is_another(requests[span], requests[each]) for each in kept):
            kept.append(span)
    others, text = sorted(kept[1:]), said.text
    for start, end in reversed(others):
        link = max((each for each in ends if each <= start), default=0)
        text = text[:link] + text[end:]
    return heard(text.strip(" ,.;")) if others else said, tuple(requests[span] for span in others)


def _question_and_remark(
    said: Utterance, question: Utterance, remark: Utterance, reader: Reader, asked: str | None
) -> tuple[Utterance, tuple[Part, ...]]:
    """The question decides, where the remark beside it would drown it."""
    if asked == "see_card" and remark.has("remedy") and question.has("asks_of_a_parcel"):
        is_apart = _names_another_thing(question, remark) and not question.has("about_money")
        return (remark, (Part(question, Intent("order_status")),)) if is_apart else (said, ())
    if asked or remark.order_number or remark.names_goods:
        return said, ()
    reader.prepare([said, question])
    whole = classify(said, reader)
    is_drowned = whole.name in IDLE or (not whole.is_confident and question.has("asks_of_a_parcel"))
    is_ours = _part(question, reader).intent.name not in IDLE
    return question if is_drowned and is_ours and whole.label != "unsure.upset" else said, ()


def _part(said: Utterance, reader: Reader) -> Part:
    """Goods that the classifier has never heard of make "when does the torch ship?" look off topic."""
    intent = classify(said, reader)
    if (
        intent.name == "question"
        and said.has("asks_of_a_parcel")
        and said.has("a_pronoun")
        and not said.has("about_money")
    ):
        return Part(said, Intent("order_status"))
    is_ours = intent.name in ("other", "unsure") and said.has("asks_of_a_parcel")
    return Part(said, Intent("question.shop") if is_ours else intent)


def _may_ask(piece: Utterance) -> bool:
    is_a_wish = any(map(piece.has, WISHES)) or read_address(piece.text).is_whole
    return len(piece.words) >= 3 and (_inquires(piece) or is_a_wish or bool(piece.reason))


def _inquires(said: Utterance) -> bool:
    return (
        said.is_a_question
        or said.has("what_next")
        or said.has("wants_to_know")
        or said.has("about_whereabouts")
        or said.has("asks_of_a_parcel")
    )


def _is_a_request(part: Part) -> bool:
    said, intent = part.said, part.intent
    if intent.name not in PRECEDENCE or said.has("threat"):
        return False
    if intent.name == "question":
        return intent.is_for_staff or (_inquires(said) and len(said.words) > 3 and not said.has("what_next"))
    if intent.name == "return":
        return intent.is_confident and (bool(said.reason) or said.has("give_back") or said.has("got"))
    if intent.name == "product":
        return _inquires(said)
    if intent.name == "order_status" and said.has("asks_of_a_parcel"):
        return True
    return intent.is_confident and (intent.name != "cancel_order" or said.has("about_cancelling"))


def _is_another(part: Part, earlier: Part) -> bool:
    """Whether a part is a request of its own, rather than more about one of higher precedence."""
    said, name, first = part.said, part.intent.name, earlier.intent.name
    if len({said.order_number, earlier.said.order_number} - {None}) == 2:
        return name != "return"  # The return flow tells the orders apart itself.
    if part.intent.is_for_staff:
        return part.intent.label != earlier.intent.label
    is_on_a_variant = name == "product" or (name == "question" and wish_in(said.text))
    if is_on_a_variant and first in ("return", "exchange"):  # "Too big. Do you have a small?"
        return said.names_goods and _names_another_thing(said, earlier.said)
    if name in ("change_address", "product"):
        return name != first
    if name == "order_status" and first == "change_address":
        return said.has("asks_of_a_parcel")
    if name == "exchange":  # Beside a return, unless it is the same goods: "too small, can I have a 42?"
        return first == "return" and said.names_goods and _names_another_thing(said, earlier.said)
    if name == "question":
        is_a_parcel = said.has("asks_of_a_parcel") and _names_another_thing(said, earlier.said)
        return is_a_parcel or bool(subject_of(said, is_returning=False)) or not _goes_on(said, earlier.intent)
    if name == "order_status" and first in ("return", *CHANGES):
        is_elsewhere = said.order_number or said.has("other_order") or said.has("asks_where")
        is_elsewhere = is_elsewhere or (
            said.has("asks_about_goods") and not (said.has("refers_back") or said.has("remedy"))
        )
        is_elsewhere = is_elsewhere or _names_another_thing(said, earlier.said)
        return bool(is_elsewhere) and _inquires(said) and earlier.said.reason != "missing"
    if name == "refund_status":
        stands_apart = first == "cancel_order" or (first == "order_status" and _inquires(earlier.said))
        return stands_apart and said.has("about_pending_refund")
    return name == "cancel_order" and first == "return" and bool(said.order_number)


def _names_another_thing(said: Utterance, earlier: Utterance) -> bool:
    things = (heard(each.split()[-1]) for each in lexicon.cue("a_known_thing").findall(said.normalized))
    known = set(map(stem, earlier.words))
    return any(
        stem(thing.text) not in known and not (thing.has("about_shopping") or thing.has("remedy"))
        for thing in things
    )


def _goes_on(question: Utterance, earlier: Intent) -> bool:
    """As "how do I send it back?" does after a fault."""
    if earlier.name == "question" and question.is_only("bare_question"):
        return True
    if question.has("leans_back") and (earlier.is_for_staff or earlier.name != "question"):
        return True
    if earlier.is_for_staff:
        return question.has("refers_back") or question.has("follows_on")
    if earlier.name == "question" or question.has("on_cost"):
        return False
    cues = ("refers_back", "about_returning", "remedy", "about_time", "about_tracking")
    return any(map(question.has, cues))
