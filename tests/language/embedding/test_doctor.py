import json
from io import StringIO

import huggingface_hub
import pytest
from django.core.management import CommandError, call_command

from assistant.knowledge import embedders
from assistant.language.embedding import LocalEmbedder, local
from tests.support.scripted import call, say


@pytest.fixture
def output(transactional_db, model):
    model.will(call("lookup_order", order_number="1042"), say("It has shipped."))
    return StringIO()


def test_the_doctor_tries_the_embedder(output, endpoint):
    call_command("doctor", "--json", stdout=output)
    found = json.loads(output.getvalue())["embedder"]
    assert (found["ok"], len(endpoint.requests)) == (True, 1)
    assert f"size {endpoint.dimensions}," in found["advice"]


def test_an_embedder_that_refuses_fails_the_check_and_its_key_is_not_shown(output, endpoint, settings):
    settings.EMBEDDER_KEY, endpoint.failure = "an-invented-key", (401, '{"error": "Who is an-invented-key?"}')
    with pytest.raises(CommandError):
        call_command("doctor", stdout=output)
    assert "compatible:scripted works." in output.getvalue()
    assert "COMPTOIR_EMBEDDER_KEY" in output.getvalue()
    assert "Who is [key]?" in output.getvalue()


def test_a_sentence_model_that_is_still_to_come_is_told_and_not_fetched(
    output, settings, tmp_path, monkeypatch
):
    asked, settings.EMBEDDER = [], "local"
    monkeypatch.setattr(embedders, "LOCAL", LocalEmbedder())
    monkeypatch.setattr(local, "_cache", lambda: tmp_path)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *file: asked.append(file))
    call_command("doctor", stdout=output)
    assert "not downloaded yet" in output.getvalue()
    assert (asked, embedders.LOCAL.is_downloading) == ([], False)
