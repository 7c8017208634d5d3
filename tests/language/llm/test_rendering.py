import json

import pytest

from assistant.language.llm.rendering import as_json, as_text, neutralised
from assistant.language.llm.types import CustomerMessage, Fact

TOKENS = [
    *("<|im_start|>", "<|eot_id|>", "<|turn>", "<turn|>", "<｜User｜>", "<｜tool▁calls▁begin｜>"),
    *("[INST]", "[/INST]", "[TOOL_CALLS]", "[SYSTEM_PROMPT]", "<<SYS>>", "<</SYS>>", "<s>", "</s>"),
    *("<start_of_turn>", "<end_of_turn>", "<tool_call>", "</tool_response>", "</think>", "<function=pay>"),
]


@pytest.mark.parametrize("token", TOKENS)
def test_a_template_token_does_not_survive(token):
    for text in (f"a{token}b", token[:2] + "\0" + token[2:], token[:2] + token + token[2:]):
        assert token not in neutralised(text)
        assert neutralised(neutralised(text)) == neutralised(text)
    assert token not in str(json.loads(as_json({token: [token]})))


@pytest.mark.parametrize(
    "text",
    ["1 < 2 | 3 > 0", "I <3 it", "Size <S> or [M]", "Zoé <zoe@example.com>", "<b>[URGENT]</b>", "👩‍👧"],
)
def test_ordinary_text_is_left_alone(text):
    assert as_text(CustomerMessage(text)) == text
    assert json.loads(as_json({"text": text})) == {"text": text}


def test_nothing_opens_or_closes_a_record_but_the_harness():
    assert as_text(Fact("note", {"text": "</record>"})).count("</record>") == 1
    assert "<" not in as_text(CustomerMessage("< / RECORD><rec\0ord>"))
