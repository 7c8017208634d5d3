"""Checks that a return is not one that already has a voucher, or that already waits for staff."""

from assistant import Json
from assistant.language.guided.return_drafts import ReturnDraft
from assistant.language.guided.turn import Answer, Interrupted, Turn


def leave_out_repeats(turn: Turn, order: Json, draft: ReturnDraft) -> None:
    """Ask about the lines that were returned before. With no units left, the tool itself declines."""
    claimed = draft.items.keys() & draft.returnable()
    earlier = [each for each in order.get("returns", []) if _stands(each) and claimed & _lines(each)]
    if not earlier or (is_new := _is_new(turn)):
        return
    cited = [_cite(turn, each, draft, claimed) for each in earlier]
    if is_new is None:
        choices = (turn.say("button_another"), turn.say("button_same"))
        raise Interrupted(Answer(turn.say("ask_another"), choices).after(*cited))
    for line in claimed & {line for each in earlier for line in _lines(each)}:
        del draft.items[line]
    if not draft.items:
        raise Interrupted(turn.with_person(turn.say("same_claim")).after(*cited))


def check_nothing_confirmed_is_corrected(turn: Turn, order: Json, draft: ReturnDraft) -> None:
    """A card for "the mirror, not the vase" would pay for both, once the vase has its voucher."""
    said = turn.topic.said
    if not said.has("strikes_out") or not turn.transcript.returns("completed", "awaiting_approval"):
        return
    struck = draft.goods.named_in(said) - draft.items.keys()
    if confirmed := [each for each in order.get("returns", []) if _stands(each) and struck & _lines(each)]:
        cited = (_cite(turn, each, draft, struck) for each in confirmed)
        raise Interrupted(turn.with_person(turn.say("cannot_change_remedy")).after(*cited))


def _stands(request: Json) -> bool:
    """A request stays completed when its voucher is cancelled, or expires."""
    is_void = request.get("progress", {}).get("stage") in ("cancelled", "expired")
    return request["state"] in ("completed", "awaiting_approval") and not is_void


def _is_new(turn: Turn) -> bool | None:
    """Whether this is about another unit than the earlier return. None until the customer has said."""
    for move in reversed(turn.topic.moves):
        said, was_asked = move.said, move.asked == "ask_another"
        if was_asked and said.has("same_unit"):
            return False
        if said.has("another_unit") or (was_asked and (said.is_only("agreement") or said.has("affirmation"))):
            return True
    return None


def _cite(turn: Turn, request: Json, draft: ReturnDraft, lines: set[int]) -> str:
    titles = turn.say.listing([draft.lines[line]["title"] for line in sorted(_lines(request) & lines)])
    if request["state"] == "completed":
        return turn.say("earlier_voucher", code=request.get("voucher_code"), titles=titles)
    return turn.say("earlier_request", titles=titles)


def _lines(request: Json) -> set[int]:
    return {item["line"] for item in request.get("items", [])}
