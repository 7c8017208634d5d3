"""Keeps, lists, forgets and brings up the customer's notes."""

from assistant import Json
from assistant.language.guided import lexicon, options
from assistant.language.guided.labels import Intent
from assistant.language.guided.note_requests import Note, name_in
from assistant.language.guided.plain_words import bare, clip, stem
from assistant.language.guided.turn import Answer, Turn
from assistant.language.guided.utterance import Utterance, heard

MAX_NOTE = 300
MAX_OFFERED = 8


def remember(turn: Turn, note: Note) -> str:
    if not note.is_sure:
        return ""
    if any(bare(known["text"]) == bare(note.text) for known in _earlier_notes(turn)):
        return " ".join([turn.say("noted", note=_quoted(note.text)), *_left(turn, note)])
    if "remember" not in turn.tools:
        result: Json = {"error": "off"}
    elif len(note.text) > MAX_NOTE:  # Cut short, it could say the opposite.
        result = {"error": "sentence_too_long"}
    else:
        result = turn.call("remember", note=note.text)
    if "error" in result:
        if not note.is_requested and turn.latest.said.words:
            return ""  # They asked for no note, and have something else to be answered.
        key = f"note_{result['error']}"
        return turn.say(key if turn.say.knows(key) else "cannot_remember")
    if result.get("state") == "proposed":
        return turn.say("confirm_on_card")
    noted = turn.say("noted", note=_quoted(result.get("text", note.text)))
    replaces = [turn.say("replaces_a_note")] if result.get("replaced") else []
    return " ".join([noted, *replaces, *_left(turn, note)])


def offer(turn: Turn) -> Answer:
    """Offer to keep a message that is only a note. If it surely was one, `remember` has answered."""
    note = turn.latest.note
    if not note or note.is_sure:
        return Answer("")
    if turn.transcript.is_memory_off:
        return Answer(turn.say("note_memory_off"))
    if "remember" not in turn.tools or len(note.text) > MAX_NOTE:
        return turn.with_person(turn.say("cannot_remember"))
    buttons = ("button_keep_note", "button_no_note", *(["button_person"] if "handoff" in turn.tools else []))
    question = Answer(turn.say("offer_note", note=_quoted(note.text)), tuple(map(turn.say, buttons)))
    return question.after(*_left(turn, note))


def _left(turn: Turn, note: Note) -> list[str]:
    return [turn.say("note_left", note=clip(_quoted(each), MAX_NOTE)) for each in note.others[:MAX_OFFERED]]


def greet(turn: Turn) -> Answer:
    names = (name for note in reversed(turn.transcript.notes) if (name := name_in(note["text"])))
    name = next(names, None)
    return turn.menu(turn.say("hello_by_name", name=name) if name else turn.say("hello"))


def recall(turn: Turn) -> Answer:
    turn.need_customer()
    if not turn.transcript.notes:
        return _nothing_noted(turn)
    return Answer(turn.say("notes") + options.numbered([note["text"] for note in turn.transcript.notes]))


def forget(turn: Turn) -> Answer:
    turn.need_customer()
    if turn.topic.said.has("not_forgetting"):
        return Answer(turn.say("notes_kept"))
    # Once deleted, a note may be gone from the prompt: the calls made say what was meant.
    calls = [outcome.arguments for outcome in turn.transcript.current.outcomes if outcome.tool == "forget"]
    notes = turn.transcript.notes
    if not calls and not notes:
        return _nothing_noted(turn)
    calls = calls or [{"note_id": note["id"]} for note in _meant(turn, notes)]
    if not calls:
        return turn.ask(turn.say("ask_note"), [note["text"] for note in notes[-MAX_OFFERED:]])
    results = turn.call_each("forget", calls)
    if failed := [result for result in results if "error" in result]:
        return turn.failure(failed[0])
    is_proposed = any(result.get("state") == "proposed" for result in results)
    return Answer(turn.say("confirm_on_card" if is_proposed else "forgotten"))


def drop_a_wrong_note(turn: Turn) -> Answer:
    """The one just made, or else the one that they speak of."""
    made = [
        each.content["note_id"] for each in turn.transcript.previous.outcomes if "note_id" in each.content
    ]
    if made and "noted" in turn.transcript.previous.phrases:
        result = turn.call("forget", note_id=made[-1])
        if "error" in result:
            return turn.failure(result)
        answer = Answer(turn.say("confirm_on_card" if result.get("state") == "proposed" else "forgotten"))
    else:
        answer = forget(turn)
    return Answer(turn.say("note_was_wrong")) if "forgotten" in answer.phrases else answer


def reminder(turn: Turn) -> str:
    """A note that bears on the subject, once in a conversation."""
    intent = turn.topic.aside or turn.topic.intent
    if intent.name not in ("return", "order_status", "change_order", "question", "human") or turn.latest.note:
        return ""
    told = " ".join(exchange.answer for exchange in turn.transcript.exchanges)
    for note in reversed(_earlier_notes(turn)):
        text = _quoted(note["text"])
        if text not in told and _is_relevant(heard(text), turn.latest.said, intent):
            return turn.say("reminder", note=text)
    return ""


def _quoted(note: str) -> str:
    """The answer may close a proposal, and must then hold no question mark."""
    return note.replace("?", "").strip(" .!")


def _is_relevant(note: Utterance, said: Utterance, intent: Intent) -> bool:
    if note.has("on_delivery"):
        return intent.name in ("order_status", "change_order") or (
            intent.name == "question" and said.has("on_delivery")
        )
    if note.has("on_contact") and not name_in(note.text):
        return intent.name == "human"
    return any(note.has(cue) and said.has(cue) for cue in ("on_size", "on_diet")) or any(
        not lexicon.meanings(word).isdisjoint(lexicon.meanings(other))
        for word in filter(lexicon.is_good, note.words)
        for other in set(said.words)
    )


def _nothing_noted(turn: Turn) -> Answer:
    """With memory off there may well be notes, which the model is not shown."""
    return Answer(turn.say("note_memory_off" if turn.transcript.is_memory_off else "no_notes"))


def _earlier_notes(turn: Turn) -> list[Json]:
    new = {outcome.content.get("note_id") for outcome in turn.transcript.current.outcomes}
    return [note for note in turn.transcript.notes if note["id"] not in new]


def _meant(turn: Turn, notes: list[Json]) -> list[Json]:
    said, previous = turn.topic.said, turn.transcript.previous
    text = options.spell_out(said.text, options.listed_in(previous.answer))
    quoted = [note for note in notes if bare(note["text"]) in bare(text)]
    longest = sorted(quoted, key=lambda note: len(note["text"]))[-1:]
    around = heard(bare(text).replace(bare(longest[0]["text"]), " ") if longest else text)
    subjects = _subjects(text)
    named = longest or [note for note in notes if subjects & _subjects(note["text"])]
    # A deletion cannot be undone, and the note that they name may be the one to keep.
    if around.has("caveat") or around.has("spares_a_note") or (named and around.has("all_notes")):
        return []
    if longest:
        return longest
    if named:
        overlaps = [len(subjects & _subjects(note["text"])) for note in named]
        return [named[overlaps.index(max(overlaps))]] if overlaps.count(max(overlaps)) == 1 else []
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
