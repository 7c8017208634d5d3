from functools import partial

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.knowledge.help import gaps, limits, referrals
from assistant.knowledge.help.excerpts import quotations
from assistant.knowledge.help.graph import Background
from assistant.knowledge.help.ranking import Match
from assistant.knowledge.help.search import languages, search
from assistant.models import Event, Passage, Permission
from assistant.tools.declaration import Audience, Caller, Result, text_schema, tool
from orders.queries import orders_of

RECENT_ORDERS = 2
RECENT_CALLS = 20
_ADVICE = {
    Match.WEAK: "These are only the closest pages, and may be about something else. Answer only if one "
    "states the very thing asked. Otherwise say so, offer the first as the closest page, and offer a person.",
    Match.NONE: "Nothing in the shop's help answers this. Say so, and offer a person. Do not guess.",
}
_OTHER_LANGUAGE = "If your query is in none of help_languages, first search again in one of them."
_CONTACT_US = (
    "Where the help says to contact the shop, the customer already has: "
    "if that part applies to them, call handoff rather than telling them to write or call."
)


@tool(
    "Search the shop's help. Answer from its passages alone; the chat links to those that you use.",
    permission=Permission.READ,
    parameters={"query": text_schema("The customer's question, in their language.", limits.QUERY_CHARACTERS)},
    label=_("Searching the help"),
    audience=Audience.ANYONE | Audience.TOKENS,
)
def search_help(caller: Caller, query: str) -> Result:
    language = caller.conversation.language if caller.conversation else settings.LANGUAGE_CODE
    found = search(query, language=language, background=_background(caller))
    passages = [_described(passage, text) for passage, text in quotations(found.passages).items()]
    content: Json = {"match": found.match.value, "passages": passages}
    advice = [_CONTACT_US] if any("says_to_contact_us" in each for each in passages) else []
    if found.match != Match.GOOD:
        content["help_languages"] = languages()
        if len(content["help_languages"]) == 1:
            advice.insert(0, _OTHER_LANGUAGE)
        content["message"] = " ".join([_ADVICE[found.match], *advice])
        return Result(content, on_logged=partial(gaps.note_gap, meaning=found.meaning))
    if referrals.answers_by_referring(found.passages[0], query):
        content["needs_a_person"] = True
    return Result(content | {"message": _CONTACT_US} if advice else content)


def _background(caller: Caller) -> Background:
    """The order that the conversation is about, or else the latest ones."""
    if caller.signed_in is None:
        return Background.of([])
    orders = orders_of(caller.customer).prefetch_related("lines", "shipments")
    if caller.conversation:
        calls = caller.conversation.entries.filter(event=Event.TOOL_CALLED).order_by("-position")
        for data in calls.values_list("data", flat=True)[:RECENT_CALLS]:
            if "order" in data:
                return Background.of(list(orders.filter(pk=data["order"])))
    return Background.of(list(orders[:RECENT_ORDERS]))


def _described(passage: Passage, text: str) -> Json:
    return {
        "article": passage.article.key,
        "title": passage.article.title,
        "heading": passage.heading,
        "text": text,
        "url": settings.PUBLIC_URL + passage.get_absolute_url(),
        "language": passage.article.language,
    } | ({"says_to_contact_us": True} if referrals.says_to_contact_us(text) else {})
