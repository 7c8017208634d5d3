"""Acknowledges a photo or a PDF. Neither is read, and neither changes the subject."""

from assistant.language.guided.attachments import OFFER
from assistant.language.guided.topics import SLOT_QUESTIONS
from assistant.language.guided.turn import Answer, Turn


def receipt(turn: Turn) -> str:
    sent, texts = turn.transcript.files, []
    if photos := sent.count("photo"):
        texts.append(turn.say("photo_received" if photos == 1 else "photos_received"))
    if pdfs := sent.count("pdf"):
        texts.append(turn.say("pdf_received" if pdfs == 1 else "pdfs_received"))
    if sent and not texts:
        is_here = turn.transcript.has_files and OFFER not in sent
        return turn.say("file_is_here" if is_here else "how_to_attach")
    return " ".join(texts)


def carry_on(turn: Turn) -> Answer:
    """After files with no message: back to where the conversation stood."""
    transcript, before = turn.transcript, turn.transcript.previous
    if turn.awaits_proof:
        return Answer(turn.say("prove_address"))
    for key in (*SLOT_QUESTIONS, "menu", "offer_person"):
        if key in before.phrases:
            return Answer(turn.say.from_phrase(key, before.answer), before.choices)
    if transcript.open_proposals() or transcript.changes("proposed"):
        return Answer(turn.say("card_still_open"))
    if transcript.returns("awaiting_approval"):
        return Answer(turn.say("file_joins_request"))
    return Answer(turn.say("what_about_the_file"), turn.menu("").choices)
