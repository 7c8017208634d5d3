"""Reads the messages that only make sense after the last answer, or beside a request's card."""

from assistant.language.guided import lexicon, second_thoughts
from assistant.language.guided.bystanders import without_questions
from assistant.language.guided.labels import Intent
from assistant.language.guided.note_retractions import takes_back_a_note
from assistant.language.guided.quantities import count_alone
from assistant.language.guided.remedies import wished_remedy
from assistant.language.guided.second_thoughts import corrects_a_card, is_leaving, wish_beside_a_card
from assistant.language.guided.titles import Titles
from assistant.language.guided.transcript import Exchange, Transcript
from assistant.language.guided.utterance import Utterance

TERSE_WORDS = 5
OPEN_STATES = ("proposed", "awaiting_approval")


def reaction(said: Utterance, before: Exchange, transcript: Transcript, *, is_asked: bool) -> Intent | None:
    """`is_asked` says that a question is open, which a short message more likely answers."""
    if "offer_person" in before.phrases and (answer := _to_an_offer(said, before, is_asked=is_asked)):
        return answer
    if said.asks_for_a_person:
        return None
    if _asks_on_about_a_parcel(said, before):
        return Intent("order_status")
    if takes_back_a_note(said, before, transcript):
        return Intent("forget")
    if transcript.open_proposals() and said.is_only("keeps_the_card"):
        return Intent("card.choose")
    if not is_asked and (wish := wish_beside_a_card(said, transcript)):
        return wish
    if withdrawal := _withdrawal(said, before, transcript, is_asked=is_asked):
        return withdrawal
    if is_asked or not transcript.returns() or _brings_news(said, transcript):
        return None
    return _to_a_card(said, transcript) or _to_a_decision(said, transcript.returns()[-1]["state"])


def _asks_on_about_a_parcel(said: Utterance, before: Exchange) -> bool:
    """As "so when?" and "and the mirror?" do, after an order's status."""
    is_under_way = not before.phrases.isdisjoint({"status_pending", "status_shipped"})
    if is_under_way and said.is_only("and_when"):
        return True
    if not (is_under_way or "status_delivered" in before.phrases) or not said.has("follows_on"):
        return False
    has_a_verb = said.has("states_a_fact") or said.has("about_action") or said.has("about_possibility")
    is_terse = len(said.words) <= TERSE_WORDS and not has_a_verb and not said.has("likewise")
    return is_terse and not said.reason and (said.names_goods or said.has("other_order"))


def _to_an_offer(said: Utterance, before: Exchange, *, is_asked: bool) -> Intent | None:
    """What is said to the offer of a person. "OK, thanks" takes leave, where "yes, thanks" accepts."""
    if "ask_another" in before.phrases:
        return None  # A yes or a no is for that question.
    if said.has("about_thanks") and said.is_only("acknowledgement") and not said.has("affirmation"):
        return Intent("smalltalk.thanks")
    if said.is_only("and_so") and not is_asked:
        return Intent("unsure.vague")
    if said.is_only("agreement") or said.is_only("accepts_offer"):
        return Intent("human")
    declines = said.is_only("declines_offer") or (said.has("will_manage") and not said.has("about_action"))
    return Intent("smalltalk.okay") if declines and not is_asked else None


def _withdrawal(
    said: Utterance, before: Exchange, transcript: Transcript, *, is_asked: bool
) -> Intent | None:
    if "cannot_check_amount" in before.phrases and said.claims_a_fault and not said.names_goods:
        return Intent("refund_status.short")  # "Il manque 5" is still about the money.
    if is_leaving(without_questions(said) if is_asked else said, transcript) or (
        ("ask_picker" in before.phrases or "ask_item" in before.phrases) and said.is_only("none_of_them")
    ):
        return Intent("card.cancel")
    if corrects_a_card(said, transcript):
        return Intent("return")
    if said.has("keep_request") or (said.reason and said.has("correction") and said.names_goods):
        return None
    if said.has("cancel_request"):
        return Intent("card.cancel")
    if said.names_goods and said.has("spares"):
        return None  # The rest of a card may stand.
    if said.is_only("refusal") and not said.has("about_cancelling"):
        if is_asked:
            return None
        declines_card = transcript.open_proposals() and "offer_person" not in before.phrases
        return Intent("card.cancel" if declines_card else "smalltalk.okay")
    cancels = said.has("about_cancelling") and not said.has("about_order") and not said.order_number
    rest = (each.text for each in said.clauses if not lexicon.has("about_cancelling", each.text))
    if cancels and "?" in said.text and any(lexicon.has("remedy", each) for each in rest):
        cancels = False  # "A refund. And is the blender cancelled?"
    if cancels and "ask_order" in before.phrases and not transcript.returns(*OPEN_STATES):
        cancels = not Titles(dict(enumerate(transcript.titles()))).find(said.words)  # Then it is the order.
    is_solved = second_thoughts.is_solved(said, transcript.open_proposals()) and not said.has("remedy")
    gives_up = said.is_only("never_mind") or (said.has("gives_up") and not said.claims_a_fault)
    if transcript.returns(*OPEN_STATES):
        return Intent("card.cancel") if cancels or is_solved or gives_up else None
    if transcript.returns("completed") and not is_asked and (said.is_only("refusal") or is_solved):
        return Intent("card.cancel")
    return (
        Intent("never_mind") if said.is_only("never_mind") or (is_asked and (cancels or is_solved)) else None
    )


def _brings_news(said: Utterance, transcript: Transcript) -> bool:
    """Whether a message is about other goods than those of the requests so far."""
    numbers = {request["order_number"].lstrip("#") for request in transcript.returns()}
    if said.order_number and said.order_number.lstrip("#") not in numbers:
        return True
    lines = [
        line for each in transcript.outcomes("lookup_order")[:1] for line in each.content.get("lines", [])
    ]
    calls = transcript.outcomes("create_return_voucher")[:1]
    requested = {item["line"] for call in calls for item in call.arguments.get("items", [])}
    if matches := Titles({line["line"]: line["title"] for line in lines}).find(said.words):
        is_another = said.claims_a_fault and (said.has("addition") or not transcript.open_proposals())
        return is_another or any(requested.isdisjoint(match.lines) for match in matches)
    is_about_a_parcel = said.claims_a_fault and said.has("about_mine") and not transcript.open_proposals()
    is_a_recount = said.has("correction") and bool(said.reason and count_alone(said.words))
    return said.names_goods or is_about_a_parcel or is_a_recount


def _to_a_card(said: Utterance, transcript: Transcript) -> Intent | None:
    is_waiting_for_it = said.has("about_pending_refund") or said.has("asks_for_news")
    if transcript.open_proposals():
        if said.has("asks_what_it_means") and (said.has("remedy") or said.has("options")):
            return Intent("card.explain")
        if (
            said.is_only("agreement")
            or said.has("what_next")
            or (said.has("remedy") and not is_waiting_for_it)
        ):
            return Intent(f"card.{wished_remedy(said) or 'choose'}")
    elif (wish := wished_remedy(said)) and not is_waiting_for_it and not said.claims_a_fault:
        latest = transcript.returns()[-1]
        if latest["state"] in ("awaiting_approval", "completed"):
            return Intent("refund_status" if wish == latest.get("remedy") else "card.change")
    return None


def _to_a_decision(said: Utterance, state: str) -> Intent | None:
    is_decided = state in ("refused", "completed")
    if is_decided and said.has("why"):
        return Intent("refund_status")
    if (is_decided and said.has("disagreement")) or (state == "refused" and said.claims_a_fault):
        return Intent("dispute")
    is_about_a_parcel = said.has("about_order") or said.has("about_tracking") or said.has("arrival")
    is_elsewhere = is_about_a_parcel or said.has("about_warranty")
    if (said.has("asks_for_news") or said.has("what_next")) and not is_elsewhere:
        return Intent("refund_status")
    return None
