"""Puts "This did not answer" under a reply that cites the help, and acts on it, whichever model wrote it."""

from collections.abc import Sequence

from assistant import Json
from assistant.harness.turn import Turn
from assistant.knowledge.help import gaps
from assistant.language.guided.objections import is_an_objection
from assistant.language.guided.wording import Wording, language_of_reply
from assistant.language.llm.types import Prompt
from assistant.models import Entry, Event


def note_objection(turn: Turn) -> None:
    """Lists the question for staff before the model is asked, so that nothing it does can lose it."""
    if search := _search_objected_to(turn):
        earlier = (each for each in reversed(turn.entries) if each.position < search.position)
        question = next((each for each in earlier if each.event == Event.MESSAGE_RECEIVED), None)
        with turn.writing():
            gaps.note_objection(search, question)


def with_buttons(
    turn: Turn, prompt: Prompt, text: str, sources: Sequence[Json], choices: Sequence[str]
) -> list[str]:
    """The choices under a turn's last reply."""
    objects = is_an_objection(turn.message.text)
    if not (sources or objects):
        return list(choices)
    say = Wording(language_of_reply(text) or turn.conversation.language)
    urls = {each["url"] for each in sources}
    found = (passage for call in _searches(turn.logged(Event.TOOL_CALLED)) for passage in _passages(call))
    needs_a_person = objects or any(each["url"] in urls and each.get("says_to_contact_us") for each in found)
    buttons = list(choices)
    if needs_a_person and any(tool.name == "handoff" for tool in prompt.tools):
        buttons.append(say("button_person"))
    if sources:
        buttons.append(say("button_not_answered"))
    return list(dict.fromkeys(buttons))


def _search_objected_to(turn: Turn) -> Entry | None:
    if not is_an_objection(turn.message.text):
        return None
    before = [each for each in turn.entries if each.position < turn.message.position]
    reply = next((each for each in reversed(before) if each.event == Event.MODEL_REPLIED), None)
    urls = {source["url"] for source in reply.content.get("sources", ())} if reply else set()
    searches = reversed(_searches(before))
    return next((call for call in searches if any(each["url"] in urls for each in _passages(call))), None)


def _searches(entries: Sequence[Entry]) -> list[Entry]:
    return [
        each for each in entries if each.event == Event.TOOL_CALLED and each.data["tool"] == "search_help"
    ]


def _passages(call: Entry) -> list[Json]:
    return list(call.content.get("result", {}).get("passages", ()))
