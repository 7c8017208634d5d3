from assistant.language.llm.remote import RemoteModel
from assistant.models import Entry
from tests.support.scripted import Pause, chunk


def test_a_stalled_reply_is_withdrawn_and_its_retry_has_longer(chat, model, monkeypatch):
    patiences, drafts, pause, reply = [], [], Pause(), RemoteModel.reply

    def hurried_at_first(self, prompt, *, patience_seconds, **options):
        patiences.append(patience_seconds)
        return reply(self, prompt, patience_seconds=0.5 if len(patiences) == 1 else 30, **options)

    monkeypatch.setattr(RemoteModel, "reply", hurried_at_first)
    monkeypatch.setattr("assistant.plumbing.live.publish_draft", lambda _id, draft, **_: drafts.append(draft))
    model.will([chunk({"content": "Let me see about that "}), pause])
    chat.say("Hello")
    pause.release()

    failure = Entry.objects.get(event="model.failed")
    assert (failure.data["failure"], patiences) == ("passing", [15, 30])
    assert chat.texts("assistant") == ["You said: Hello"]
    # The page drops a draft that is older than the log.
    assert drafts[0]["text"].startswith("Let me") and drafts[0]["position"] < failure.position
    assert drafts[-1]["text"].startswith("You") and drafts[-1]["position"] >= failure.position
