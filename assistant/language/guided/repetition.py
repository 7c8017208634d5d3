"""The last step of every reply: none is sent twice in a conversation, whatever its lead-in.

What has to be said again, such as a question, a new card or thanks, is put in other words. Anything
else would tell the customer nothing, so the model admits that and offers a person. If they still insist, it
hands over.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from assistant.language.guided import options
from assistant.language.guided.flows import handoffs, tracking
from assistant.language.guided.labels import CHANGES
from assistant.language.guided.plain_words import sentences
from assistant.language.guided.topics import SLOT_QUESTIONS
from assistant.language.guided.turn import Answer, Interrupted, Turn
from assistant.language.guided.wording import QUOTATION_BREAK, recognise, without, without_quotation

# Phrases that only open or close a reply, and do not make it another one.
TRIMMINGS = (
    *(
        "hello",
        "hello_by_name",
        "sorry",
        "reminder",
        "offer_person",
        "ask_person",
        "contact_shop",
        "person_button",
    ),
    *("not_understood", "off_topic", "tell_me_more", "not_sure", "still_lost", "not_followed"),
    *("which_items", "as_ticked", "only_the_reason"),
)
ADMISSIONS = ("nothing_more", "nothing_new", "still_failing", "same_page", "not_followed", "cannot_follow_up")
# Phrases about a wish that only staff can meet. Made twice in a row, the wish goes to them.
FOR_STAFF = (
    *("disagreement", "apology", "cannot_change", "cannot_trace", "overdue", "cannot_check_amount"),
    *(
        "cannot_payment",
        "cannot_discount",
        "cannot_invoice",
        "cannot_compensate",
        "complaint",
        "details_for_staff",
        "cannot_change_remedy",
    ),
)
# Remarks that follow facts, and can be said without repeating those.
REMARKS = ("cannot_trace", "overdue", "no_delivery_date", "quote_skill", "quote_built_in_skill")
ABOUT_THE_FORM = ("prove_address", "proof_needed", "code_in_form", "address_in_form", "no_code")
WRITES = ("create_return_voucher", *CHANGES.values(), "withdraw_proposal", "remember", "forget")
RECORDS = ("list_orders", "lookup_order")  # Small talk reads none.
STATUSES = ("status_pending", "status_shipped", "status_delivered")
ASKS_FOR_NEWS = (
    *("about_whereabouts", "about_action", "about_time", "about_money", "about_waiting"),
    *("asks_for_news", "asks_of_a_parcel", "long_wait", "not_received", "arrival", "a_moment"),
)
TERSE_WORDS = 4
MOST_WORDINGS = 6


def unrepeated(turn: Turn, answer: Answer) -> Answer:
    if turn.transcript.is_a_task:
        return answer
    if _singles_out_an_order(turn, answer):
        return answer
    if not _was_said(turn, answer):
        return _without_echo(turn, answer)
    return next((each for each in _alternatives(turn, answer) if not _was_said(turn, each)), answer)


def _was_said(turn: Turn, answer: Answer) -> bool:
    said = _substance(answer.text)
    return any(said <= _substance(earlier) for earlier in turn.transcript.replies)


def _singles_out_an_order(turn: Turn, answer: Answer) -> bool:
    """Whether the answer is about one order, whose status was so far only told among others."""
    said = _substance(answer.text)
    holders = [each for each in turn.transcript.replies if said <= _substance(each)]
    counts = (sum(not recognise(part).isdisjoint(STATUSES) for part in sentences(each)) for each in holders)
    return bool(holders) and not answer.phrases.isdisjoint(STATUSES) and all(count > 1 for count in counts)


def _without_echo(turn: Turn, answer: Answer) -> Answer:
    """Avoid sending an earlier reply whole again with just a sentence added."""
    said, before = _substance(answer.text), turn.transcript.previous
    asked = [turn.say.from_phrase(key, before.answer) for key in SLOT_QUESTIONS if key in before.phrases]
    earlier = [_substance(each) for each in (*turn.transcript.replies, *asked)]
    if not (echoes := [each for each in earlier if each < said]):
        return answer
    for key in (each for each in REMARKS if each in recognise(answer.text)):
        remark = replace(answer, text=turn.say.from_phrase(key, answer.text))
        if _substance(answer.text.removesuffix(remark.text)) in echoes and not _was_said(turn, remark):
            return remark
    for other in _reworded(turn, answer):
        if not any(each <= _substance(other.text) for each in earlier):
            return answer if _was_said(turn, other) else other
    return answer


@lru_cache(maxsize=1024)
def _substance(reply: str) -> frozenset[str]:
    """What a reply says: its sentences, and its list as a whole, since a shorter list is news."""
    prose, listed = options.unlisted(reply), "\n".join(options.listed_in(reply))
    return frozenset(filter(None, [*(sentences(without(prose, TRIMMINGS)) or sentences(prose)), listed]))


def _alternatives(turn: Turn, answer: Answer) -> Iterator[Answer]:
    """What to say in place of a repeated answer, from the best to the last resort."""
    if _has_acted(turn, answer):
        yield from _reworded(turn, answer)
        yield from (answer.after(each) for each in turn.say.wordings("heard_you"))
        return
    yield from tracking.told_again(turn, answer)
    phrases, before = answer.phrases, turn.transcript.previous.phrases
    question = next((key for key in SLOT_QUESTIONS if key in phrases), None)
    is_small_talk = (turn.topic.aside or turn.topic.intent).name in ("smalltalk", "never_mind")
    is_small_talk &= all(each.tool not in RECORDS for each in turn.transcript.current.outcomes)
    only_asks = not without(options.unlisted(answer.text), (*TRIMMINGS, *turn.say.rewordable)).strip()
    is_stuck = not is_small_talk and (not only_asks or (question in before and turn.latest.asked == question))
    insists = not before.isdisjoint(ADMISSIONS) if is_stuck else False
    if (insists or not (phrases & before).isdisjoint(FOR_STAFF)) and _may_hand_over(turn):
        with suppress(Interrupted):
            yield handoffs.out_of_answers(turn)
    if question and is_stuck:
        start = "order_not_found" if "order_not_found" in phrases else question
        asked = replace(answer, text=turn.say.from_phrase(start, answer.text)).after(turn.say("not_followed"))
        yield from (_with_offer(turn, each) for each in _reworded(turn, asked))
    elif only_asks:
        yield from _reworded(turn, answer)
    if not is_small_talk:
        admission = turn.with_person(turn.say(_admission(turn, answer)))
        if "nothing_new" in admission.phrases:
            admission = turn.with_person(f"{turn.say('nothing_new')} {tracking.essentials(answer)}".strip())
        if "only_close" in phrases:
            admission = replace(admission, choices=answer.choices)
        yield admission
        yield from _reworded(turn, admission)
    for text in _pairs(turn, "heard_you", "at_hand" if is_small_talk else "at_a_loss"):
        yield Answer(text) if is_small_talk else turn.with_person(text)


def _pairs(turn: Turn, first: str, second: str) -> Iterator[str]:
    """Every wording of one phrase with every wording of another. Both change from one pair to the next."""
    openings, endings = turn.say.wordings(first), turn.say.wordings(second)
    for shift in range(len(endings)):
        for index, opening in enumerate(openings):
            yield f"{opening} {endings[(index + shift) % len(endings)]}"


def _has_acted(turn: Turn, answer: Answer) -> bool:
    """Whether this turn did something, so that the same words are news and must be said."""
    done = (each.tool for each in turn.transcript.current.outcomes if "error" not in each.content)
    is_new_picker = answer.picker and answer.picker != turn.transcript.previous.picker
    is_about_products = not answer.phrases.isdisjoint(("in_the_catalogue", "product_ideas"))
    is_new_search = is_about_products and turn.transcript.current.text != turn.transcript.previous.text
    return bool(is_new_picker or is_new_search or turn.transcript.files) or any(
        tool in WRITES for tool in done
    )


def _reworded(turn: Turn, answer: Answer) -> Iterator[Answer]:
    """A list of options that is still on screen is left to the buttons."""
    text, listed = answer.text, options.listed_in(without_quotation(answer.text))
    lists = (options.listed_in(without_quotation(each)) for each in reversed(turn.transcript.replies))
    if (
        listed
        and answer.choices
        and QUOTATION_BREAK not in text
        and listed == next(filter(None, lists), None)
    ):
        text = options.unlisted(text)
    used = {key for each in turn.transcript.replies for key in recognise(each)}
    for index in range(MOST_WORDINGS):
        yield replace(answer, text=turn.say.reword(text, used, index))


def _with_offer(turn: Turn, question: Answer) -> Answer:
    offer = turn.with_person("")
    choices = tuple(dict.fromkeys(question.choices + offer.choices))
    gap = "\n" if options.listed_in(question.text) else " "
    return replace(question, text=f"{question.text}{gap}{offer.text}", choices=choices)


def _admission(turn: Turn, answer: Answer) -> str:
    if not answer.phrases.isdisjoint(ABOUT_THE_FORM):
        return "proof_needed"
    if "error" in answer.phrases or "order_unread" in answer.phrases:
        return "still_failing"
    if (turn.topic.aside or turn.topic.intent).label in (
        "order_status",
        "refund_status",
    ) and not turn.is_guest:
        said = turn.latest.said
        if said.order_number or len(said.words) <= TERSE_WORDS or any(map(said.has, ASKS_FOR_NEWS)):
            return "nothing_new" if _has_read_a_record(turn) else "nothing_more"
        return "do_not_know" if said.is_a_question else "cannot_follow_up"  # It was about something else.
    if "only_close" in answer.phrases:  # Another question may well lead to the same page.
        return "do_not_know"
    return "same_page" if QUOTATION_BREAK in answer.text else "nothing_more"


def _has_read_a_record(turn: Turn) -> bool:
    has_failed = any("error" in each.content for each in turn.transcript.current.outcomes)
    lookups = turn.transcript.outcomes("lookup_order")
    return not has_failed and any("error" not in each.content for each in lookups)


def _may_hand_over(turn: Turn) -> bool:
    """A handoff cannot be taken back, so it never follows a refusal of one, or idle talk."""
    intent = turn.topic.aside or turn.topic.intent
    is_idle = intent.name in ("smalltalk", "other", "question") and not intent.is_for_staff
    return "handoff" in turn.tools and not is_idle and not turn.transcript.has_declined_a_person
