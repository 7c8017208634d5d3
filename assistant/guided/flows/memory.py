"""Keeps, lists, forgets and brings up the customer's notes."""

from assistant.guided import lexicon, options
from assistant.guided.text import bare, clip, stem
from assistant.guided.turn import Answer, Turn
from assistant.llm.types import Json

MAX_NOTE = 300
MAX_OFFERED = 8


def remember(turn: Turn, note: str) -> str:
    note = clip(note, MAX_NOTE)
    if "remember" not in turn.tools:
        return turn.say("cannot_remember")
    if any(bare(known["text"]) == bare(note) for known in _earlier_notes(turn)):
        return turn.say("noted", note=note)
    result = turn.call("remember", note=note)
    if "error" in result:
        return turn.say("too_many_notes" if result["error"] == "too_many_notes" else "cannot_remember")
    return turn.say("confirm_on_card") if result.get("state") == "proposed" else turn.say("noted", note=note)


def recall(turn: Turn) -> Answer:
    if not turn.transcript.notes:
        return Answer(turn.say("no_notes"))
    return Answer(turn.say("notes") + options.numbered([note["text"] for note in turn.transcript.notes]))


def forget(turn: Turn) -> Answer:
    # Once deleted, a note may be gone from the prompt: the calls made say what was meant.
    calls = [outcome.arguments for outcome in turn.transcript.current.outcomes if outcome.tool == "forget"]
    notes = turn.transcript.notes
    if not calls and not notes:
        return Answer(turn.say("no_notes"))
    calls = calls or [{"note_id": note["id"]} for note in _meant(turn, notes)]
    if not calls:
        return turn.ask(turn.say("ask_note"), [note["text"] for note in notes[-MAX_OFFERED:]])
    results = turn.call_each("forget", calls)
    if failed := [result for result in results if "error" in result]:
        return turn.failure(failed[0])
    is_proposed = any(result.get("state") == "proposed" for result in results)
    return Answer(turn.say("confirm_on_card" if is_proposed else "forgotten"))


def reminder(turn: Turn) -> str:
    """A conversation's first answer shows that earlier ones were heard."""
    notes = _earlier_notes(turn)
    if turn.transcript.has_answered or not notes or turn.topic.intent.name in ("recall", "forget"):
        return ""
    subjects = _subjects(turn.transcript.current.text)
    note = max(reversed(notes), key=lambda note: len(subjects & _subjects(note["text"])))
    # The answer may close a proposal, and must then hold no question mark.
    return turn.say("reminder", note=note["text"].replace("?", "").strip())


def _earlier_notes(turn: Turn) -> list[Json]:
    new = {outcome.content.get("note_id") for outcome in turn.transcript.current.outcomes}
    return [note for note in turn.transcript.notes if note["id"] not in new]


def _meant(turn: Turn, notes: list[Json]) -> list[Json]:
    said, previous = turn.topic.said, turn.transcript.previous
    text = options.spell_out(said.text, options.listed_in(previous.answer))
    if quoted := [note for note in notes if bare(note["text"]) in bare(text)]:
        return [max(quoted, key=lambda note: len(note["text"]))]
    subjects = _subjects(text)
    overlaps = [len(subjects & _subjects(note["text"])) for note in notes]
    if max(overlaps) > 0:
        return [notes[overlaps.index(max(overlaps))]] if overlaps.count(max(overlaps)) == 1 else []
    if subjects:
        return []  # About something that no note mentions.
    if said.has("all_notes"):
        return notes
    just_made = {outcome.content.get("note_id") for outcome in previous.outcomes}
    return notes if len(notes) == 1 else [note for note in notes if note["id"] in just_made]


def _subjects(text: str) -> set[str]:
    ignored = lexicon.word_set("fillers") | lexicon.word_set("courtesies") | lexicon.word_set("about_notes")
    # The first letters are enough to tie "livraison" to "livré", and "delivery" to "delivered".
    return {stem(word)[:4] for word in bare(text).split() if len(word) > 2 and word not in ignored}
