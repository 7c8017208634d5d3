"""Passes on the shop's notice where it matters, and gives the team's hours."""

import re
from itertools import groupby

from babel.dates import get_day_names

from assistant.language.guided.turn import Answer, Turn
from assistant.language.guided.wording import LOCALES, recognise, without_quotation
from assistant.language.words import terms

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
OPEN_INTENTS = ("question", "order_status", "refund_status", "change_order", "unsure", "other")
UNDELIVERED = {"status_pending", "status_shipped"}
NO_ANSWER = {"do_not_know", "only_close", "not_understood", "off_topic", "tell_me_more", "still_lost"}
# Any notice may hold these, so they show no common subject.
_EVERYDAY = {
    "en": "order item product customer shop day week time take may until sorry due more new now all some "
    "team service apologise patience today one two three up out when where there because",
    "fr": "commande article produit client boutique jour semaine temps prendre jusqu desole raison plus "
    "equipe service excuse patience aujourd hui deux trois quand cours cause",
}
_ASKS_HOURS = re.compile(
    r"\b(?:(?:opening|business|office|your) (?:hours|times)|are you open|do you (?:open|close)"
    r"|(?:vos|les) horaires|(?:horaires?|heures?) d.ouverture|etes.vous ouverts?|vous etes ouverts?)\b"
)


def with_news(turn: Turn, answer: Answer) -> Answer:
    if (turn.topic.aside or turn.topic.intent).name not in OPEN_INTENTS:
        return answer
    phrases = recognise(without_quotation(answer.text))
    has_no_answer = not turn.topic.aside and not phrases.isdisjoint(NO_ANSWER)
    if has_no_answer and _ASKS_HOURS.search(turn.latest.said.normalized) and (hours := _hours(turn)):
        answer, has_no_answer = turn.with_person(turn.say("staff_hours", hours=hours)), False
    notice = turn.transcript.shop.get("notice")
    if not notice or (phrases.isdisjoint(UNDELIVERED) and not _is_about(notice, turn.latest.said.text)):
        return answer
    text = notice.get(turn.say.language) or next(iter(notice.values()))
    return turn.quote(turn.say("quote_notice"), text, turn.with_person("") if has_no_answer else answer)


def _is_about(notice: dict[str, str], question: str) -> bool:
    return any(_subjects(text, language) & _subjects(question, language) for language, text in notice.items())


def _subjects(text: str, language: str) -> set[str]:
    return set(filter(str.isalpha, terms(text, language))) - set(terms(_EVERYDAY[language], language))


def _hours(turn: Turn) -> str:
    """Days in a row with the same hours are named together."""
    hours = turn.transcript.shop.get("staff_hours", {})
    names, runs = get_day_names(locale=LOCALES[turn.say.language]), []
    for spans, run in groupby(range(7), lambda index: hours.get(WEEKDAYS[index], "closed")):
        days = [names[index] for index in run]
        if spans != "closed":
            runs.append(f"{'–'.join(dict.fromkeys((days[0], days[-1])))} {spans}")
    return " · ".join(runs)
