"""A customer may type their answer to a card. Code reads it; the model is never asked what they meant."""

import re
from contextlib import suppress

from assistant import gate
from assistant.conversations.log import append
from assistant.harness.turn import Turn
from assistant.models import CARD_EVENTS, TURNS_MODEL_CALL_EVENTS, Entry, Event, Request
from assistant.tools.kinds import kind_of
from orders.actors import SYSTEM
from orders.characters import without_accents
from orders.models import Remedy

YES, CANCEL, UNCLEAR = "yes", "cancel", "unclear"

_ANSWERS = {
    # Not "ok" or "d'accord", which people also write to mean "I see".
    YES: "oui|ouais|yes|yep|yeah|je confirme|confirmer|i confirm|confirm",
    CANCEL: "annuler|annulez|annule|cancel|cancel it",
    Remedy.REFUND: "remboursement|rembourser|rembourse|remboursee|remboursez moi|refund|refund me|money back",
    Remedy.REPLACEMENT: "remplacement|remplacer|echange|replacement|replace|replace it|exchange",
    Remedy.STORE_CREDIT: "avoir|bon d achat|credit boutique|store credit|credit",
}
# Courtesies that leave the meaning alone. Anything else around an answer makes it a message for the model.
_BEFORE = (
    "(?:(?:oui|yes|ok) )?"
    "(?:(?:je (?:veux|voudrais|prefere|souhaite|choisis)|i (?:want|prefer|choose|d like|would like)) "
    "(?!avoir))?"  # "Je voudrais avoir" is an unfinished sentence.
    "(?:(?:un|le|l|etre|a|an|the|my) )?"
)
_AFTER = "(?: (?:svp|stp|s il vous plait|merci(?: beaucoup)?|please|pls|thanks|thank you))*"
# A remedy may also be accepted in so many words. "Would be fine" and "m'irait" only suppose, and stay out.
# So do "c'est bon" and "ça ira", which are often questions typed without their mark.
_TAKING = (
    "(?:(?:oui|yes|ok|okay|d accord|alors|then) )?"
    "(?:(?:i (?:ll|will) (?:take|have|go (?:for|with))|(?:let s )?go (?:for|with)|i accept"
    "|i(?: m| am) (?:fine|happy|ok|okay) with|je (?:prends|vais prendre|pars sur)|j (?:accepte|opte pour)"
    "|(?:va|ok|d accord|partons) pour|partons sur) )?"
    "(?:(?:un|le|l|a|an|the) )?"
)
_SUITS = (
    "(?: (?:(?:is|s|sounds|will be) (?:just )?(?:fine|good|great|perfect|ok|okay)|will do|suits me"
    "|works for me|it is)(?: (?:for|by|with) me)?"
    "| (?:(?:ca|cela) )?(?:me va|me convient|m ira|fera l affaire)(?: (?:tres )?bien| parfaitement)?"
    "| (?:c est|sera) (?:parfait|tres bien)(?: pour moi)?)?(?: then| alors)?"
)
_PATTERNS = {
    answer: re.compile(
        f"(?:{_BEFORE}(?:{words})|{_TAKING}(?:{words}){_SUITS}){_AFTER}"
        if answer in Remedy.values
        else f"{_BEFORE}(?:{words}){_AFTER}"
    )
    for answer, words in _ANSWERS.items()
}
_YES_CANCEL = re.compile(
    "(?:oui|ouais|yes|yep|yeah) (?:please |je veux |i want to )?(?:l )?(?:cancel|annuler|annulez|annule)"
    f"(?: (?:it|le|la|(?:the|my|this) order|(?:la|ma|cette) commande))?{_AFTER}"
)
_OTHER_WISH = re.compile(
    r"\b(?:rempla[cç]|[eé]chang|replac|exchang|swap|new one|another one"
    r"|cr[eé]dit|bon d.achat|(?:un|l.) ?avoir"
    r"|(?:pas|no|not|n.t|sans)\b.{0,20}(?:rembours|refund))",
    re.IGNORECASE,
)
_MESSAGE_EVENTS = (Event.MESSAGE_RECEIVED, Event.STAFF_REPLIED, Event.HANDED_OFF, Event.CARD_SENT)


def read_answer(text: str) -> str | None:
    """The answer, if the whole text is one. "Refund?" is a question, and "yes, but…" is no answer."""
    words = _words_of(text)
    return next((answer for answer, pattern in _PATTERNS.items() if pattern.fullmatch(words)), None)


def answer_to(card: Request, text: str) -> str | None:
    """On a card whose action is to cancel, "cancel" may mean the order or the card, unless a yes leads."""
    kind, answer, words = kind_of(card), read_answer(text), _words_of(text)
    cancels, says_yes = kind.cancels(card), _YES_CANCEL.fullmatch(words)
    if cancels and says_yes:
        answer = YES
    elif cancels is None and (says_yes or (answer == CANCEL and words.startswith(("oui", "yes", "ok")))):
        return UNCLEAR
    elif answer == CANCEL:
        return UNCLEAR if cancels else CANCEL
    if answer == YES and kind.remedies:  # The law makes a refund the default. A plain yes never takes credit.
        return YES if Remedy.REFUND in kind.remedies else UNCLEAR
    if answer == Remedy.REPLACEMENT and "chang" in words and kind.alternative_to(card):
        return None  # With nothing wrong with the item, "exchange" means another one.
    return answer if answer == YES or answer in kind.remedies_for(card) else None


def _words_of(text: str) -> str:
    return " ".join(re.sub(r"[.,!'’_-]", " ", without_accents(text)).casefold().split())


def settle_card_answer(turn: Turn) -> bool:
    """End the turn without the model if its one message answers the one open card's own question."""
    typed = _last_typed(turn)
    if typed is None or turn.customer is None:
        return False
    said = read_answer(typed.text)
    if said is None and not _YES_CANCEL.fullmatch(_words_of(typed.text)):
        return False
    # It was unclear when typed, whatever became of the cards since.
    if turn.logged(*TURNS_MODEL_CALL_EVENTS):
        return False
    is_editing = typed.content.get("is_editing")
    if said and (_follows_a_sent_card(turn, typed) or (said != CANCEL and is_editing)):
        return _ask_for_a_click(turn)
    if (answered := _card_being_answered(turn, typed)) is None:
        return False
    request, answer = answered
    if answer == UNCLEAR or (answer != CANCEL and is_editing):
        return _ask_for_a_click(turn)
    is_refreshed = answer != CANCEL and gate.refresh_order_of(request)
    with turn.writing() as conversation:
        if answered != _card_being_answered(turn, typed):  # Again, now that nothing can change.
            return False
        if answer == CANCEL:
            gate.cancel(request, actor=turn.customer.actor)
        else:
            remedy = Remedy.REFUND if answer == YES else answer
            with suppress(gate.Conflict):  # The card has expired instead, and the log tells the customer.
                gate.confirm(request, remedy, actor=turn.customer.actor, is_refreshed=is_refreshed)
        conversation.refresh_from_db()  # The request's tool may have changed it.
        turn.finish(conversation)
    return True


def _ask_for_a_click(turn: Turn) -> bool:
    with turn.writing() as conversation:
        append(conversation, Event.CLICK_ASKED, actor=SYSTEM)
        turn.finish(conversation)
    return True


def _last_typed(turn: Turn) -> Entry | None:
    """A file may have followed it, and a file's name answers nothing."""
    unanswered = range(turn.conversation.answered_position + 1, turn.message.position + 1)
    typed = [
        each for each in turn.entries if each.position in unanswered and each.event == Event.MESSAGE_RECEIVED
    ]
    return typed[-1] if typed else None


def _follows_a_sent_card(turn: Turn, typed: Entry) -> bool:
    """The customer did not ask for a token's card, and may have come to say yes to something else."""
    spoken = (Event.CARD_SENT, Event.MODEL_REPLIED, Event.STAFF_REPLIED, Event.FILE_ATTACHED, *CARD_EVENTS)
    last = next((each for each in reversed(turn.entries) if each.event in spoken), None)
    unanswered = [each for each in turn.entries if each.position > turn.conversation.answered_position]
    if [each for each in unanswered if each.event == Event.MESSAGE_RECEIVED] != [typed]:
        return False
    proposed = Request.objects.filter(state=Request.State.PROPOSED)
    return bool(last and last.event == Event.CARD_SENT and proposed.filter(pk=str(last.request_id)).exists())


def _card_being_answered(turn: Turn, typed: Entry) -> tuple[Request, str] | None:
    before = [entry for entry in turn.entries if entry.position < typed.position]
    cards = [entry for entry in before if entry.event in CARD_EVENTS]
    shown = turn.conversation.entries.filter(event__in=CARD_EVENTS).values("request_id")
    open_cards = list(
        Request.objects.filter(customer=turn.customer, pk__in=shown, state=Request.State.PROPOSED)
    )
    if len(open_cards) != 1 or not cards or open_cards[0].pk != cards[-1].request_id:
        return None
    if (answer := answer_to(open_cards[0], typed.text)) is None:
        return None
    unanswered = (entry for entry in before if entry.position > turn.conversation.answered_position)
    is_only_message = not any(entry.event == Event.MESSAGE_RECEIVED for entry in unanswered)
    since_card = [entry for entry in before if entry.position > cards[-1].position]
    if not is_only_message or any(_displaces_question(entry, answer) for entry in since_card):
        return None
    if answer == YES and kind_of(open_cards[0]).remedies and _has_asked_for_another_remedy(before):
        return None
    return open_cards[0], answer


def _has_asked_for_another_remedy(entries: list[Entry]) -> bool:
    """After "I want an exchange, not a refund", a plain yes must not be taken for a refund."""
    return any(entry.event == Event.MESSAGE_RECEIVED and _OTHER_WISH.search(entry.text) for entry in entries)


def _displaces_question(entry: Entry, answer: str) -> bool:
    if entry.event == Event.MODEL_REPLIED:  # A plain yes might be meant for the model's own question.
        return answer not in Remedy.values and "?" in entry.text
    return entry.event in _MESSAGE_EVENTS
