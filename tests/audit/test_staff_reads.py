from django.urls import reverse

from assistant.audit.verification import verify
from assistant.conversations.log import append
from assistant.models import Attachment, Conversation, Entry, Event, Request
from tests.support.clock import later
from tests.support.shop import add_order

LOG = "/admin/assistant/entry/"


def readings(event):
    return list(Entry.objects.filter(event=event).order_by("pk"))


def test_a_transcript_is_recorded_when_it_is_drawn_and_not_when_it_is_polled(chat, model, operator):
    add_order("1", 240_00)
    chat.claim(model, "1")
    request = Request.objects.get()
    for page in (f"conversation/{chat.id}", f"request/{request.pk}"):
        address = f"/admin/assistant/{page}/change/"
        operator.get(address)
        with later(minutes=14):
            version = operator.get(address).context["version"]
        with later(minutes=16):
            assert operator.get(address, headers={"Shown-Version": version}).status_code == 204

    assert [(each.data, each.customer_id) for each in readings(Event.TRANSCRIPT_VIEWED)] == [
        ({"conversation": str(chat.id), "page": page}, request.customer_id) for page in ("inbox", "approval")
    ]
    with later(minutes=16):
        operator.get(address)
    assert len(readings(Event.TRANSCRIPT_VIEWED)) == 3
    verify()


def test_a_file_is_recorded_and_a_conversations_thumbnails_count_once(chat, operator):
    conversation, actor = Conversation.objects.get(), Conversation.objects.get().customer.actor
    photos = [Attachment(conversation=conversation, kind="photo") for _each in range(2)]
    for photo in photos:
        data, content = {"attachment": str(photo.pk), "kind": "photo"}, {"text": "a.jpg", "size_bytes": 1}
        photo.payload = append(
            conversation, Event.FILE_ATTACHED, actor=actor, data=data, content=content
        ).payload
        photo.save()
        operator.get(reverse("staff_thumbnail", args=[photo.pk]))
    operator.get(reverse("staff_file", args=[photo.pk]))
    assert [each.data["attachment"] for each in readings(Event.FILE_VIEWED)] == ["thumbnails", str(photo.pk)]


def test_reading_the_log_is_recorded_and_does_not_bury_it(chat, operator):
    chat.post("Hello")
    message = Entry.objects.get(event=Event.MESSAGE_RECEIVED)
    for query in ("", "?before=5", "?q=hello", "?q=hello", "?q=other", *[f"{message.pk}/change/"] * 2):
        operator.get(LOG + query)

    searches = readings(Event.LOG_VIEWED)
    assert [each.content for each in searches] == [{}, {"search": "hello"}, {"search": "other"}]
    assert all(each.data == {"filters": {}} for each in searches)
    assert [each.data["entry"] for each in readings(Event.ENTRY_VIEWED)] == [message.pk]
    assert not any(row.entry.event.endswith("viewed") for row in operator.get(LOG).context["rows"])
    assert "search: hello" in operator.get(LOG, {"readings": "on"}).text
    assert "search: hello" in operator.get(LOG, {"event": "log.viewed"}).text
