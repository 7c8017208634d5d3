"""Streams in each protocol, and ways to read them."""

import json

import pytest

from assistant.language.llm.providers import remote_model
from assistant.language.llm.types import CustomerMessage, ModelError, Prompt
from tests.support.scripted import say

HELLO = Prompt("Be kind.", (), (CustomerMessage("Hello"),))


def events(*payloads):
    return [f"data: {json.dumps(payload)}\n\n".encode() for payload in payloads]


def anthropic(*blocks, stop="end_turn", usage=None):
    """Each block is its start, then its deltas."""
    payloads = [{"type": "message_start", "message": {"usage": usage}}, {"type": "ping"}]
    for index, (start, *deltas) in enumerate(blocks):
        payloads.append({"type": "content_block_start", "index": index, "content_block": start})
        payloads += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
    end = {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 7}}
    return events(*payloads, end, {"type": "message_stop"})


def text_block(text):
    return {"type": "text", "text": ""}, {"type": "text_delta", "text": text}


def responses(*items, outcome="completed", **response):
    done = [{"type": "response.output_item.done", "item": item} for item in items]
    return events(*done, {"type": f"response.{outcome}", "response": response})


def message_item(text, **more):
    return {"type": "message", "id": "msg_1", "content": [{"type": "output_text", "text": text}], **more}


def greeting(provider):
    own = {"anthropic": anthropic(text_block("Hi")), "openai": responses(message_item("Hi"))}
    return own.get(provider, say("Hi"))


def reader_for(provider):
    return remote_model(f"{provider}:m", "http://127.0.0.1/v1", "").reader()


def read(chunks, provider="compatible"):
    reader = reader_for(provider)
    shown = "".join(reader.read(chunks))
    reply = reader.reply(f"{provider}:m")
    assert shown == reply.text
    return reply


def error_of(chunks, provider="compatible"):
    with pytest.raises(ModelError) as caught:
        read(chunks, provider)
    return caught.value


def byte_by_byte(body):
    return [body[index : index + 1] for index in range(len(body))]


def ask(server, provider="compatible", prompt=HELLO, *, key="", on_text=len, seconds=10, **options):
    model = remote_model(f"{provider}:m", server.url, key)
    return model.reply(prompt, on_text=on_text, timeout_seconds=seconds, **options)


def refusal_of(server, *arguments, **options):
    with pytest.raises(ModelError) as caught:
        ask(server, *arguments, **options)
    return caught.value
