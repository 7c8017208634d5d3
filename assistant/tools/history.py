from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.knowledge.memory import passages, relevance
from assistant.knowledge.memory.notes import notes_of
from assistant.knowledge.memory.past import Redaction, earlier_messages
from assistant.knowledge.memory.switch import is_memory_off
from assistant.models import Permission
from assistant.tools.declaration import Caller, Refusal, text_schema, tool
from assistant.tools.notes import MEMORY_OFF


@tool(
    "Search earlier conversations. May be outdated.",
    permission=Permission.READ,
    parameters={"query": text_schema('Keywords, or "last time".', 500)},
    label=_("Looking through your earlier conversations"),
)
def search_history(caller: Caller, query: str) -> Json:
    if is_memory_off(caller.customer):
        raise Refusal(*MEMORY_OFF)
    messages = earlier_messages(caller.customer, caller.conversation)
    found = passages.find(query, messages, Redaction(caller.customer, messages))
    result: Json = {
        "passages": [
            {"date": timezone.localdate(each.at).isoformat(), "role": each.role, "text": each.text}
            for each in found
        ]
    }
    notes = list(notes_of(caller.customer))
    # Only then can a note be out of the model's sight, and it needs the id to forget it.
    if len(notes) > relevance.MOST_SHOWN and (
        hits := passages.matching(query, [note.text for note in notes])
    ):
        result["notes"] = [{"id": notes[index].pk, "text": notes[index].text} for index in hits]
    return result
