import numpy as np
import pytest

from assistant.config import environment
from assistant.language.embedding import EmbedderUnavailable, remote_embedder


def test_vectors_come_in_the_order_of_the_texts_over_several_requests(endpoint):
    texts = [f"text {number}" for number in range(40)]
    vectors = remote_embedder("compatible:small", endpoint.url, "the-key").embed(texts)
    expected = np.array([endpoint.vector("small", text) for text in texts])
    assert vectors == pytest.approx(expected / np.linalg.norm(expected, axis=1, keepdims=True), abs=1e-6)
    assert [request[:2] for request in endpoint.requests] == [("/v1/embeddings", "Bearer the-key")] * 2


@pytest.mark.parametrize(
    "failure",
    [
        (401, '{"error": {"message": "Wrong key: the-key"}}'),
        (200, "not JSON"),
        (200, '{"data": []}'),
        (200, '{"data": [{"embedding": []}]}'),
        (200, '{"data": [{"embedding": [NaN]}]}'),
        (200, '{"data": [{"embedding": "AAAA"}]}'),
        (200, '{"data": [{"embedding": [%s1]}]}' % ("0," * 4000)),
    ],
    ids=lambda failure: failure[1][:40],
)
def test_a_bad_answer_is_an_error_without_the_key(endpoint, failure):
    endpoint.failure = failure
    with pytest.raises(EmbedderUnavailable) as error:
        remote_embedder("compatible:small", endpoint.url, "the-key").embed(["text"])
    assert "the-key" not in str(error.value)


@pytest.mark.parametrize(
    ("embedder", "model", "expected"),
    [
        ("mistral:mistral-embed", "mistral:small", ("http://model.example/v1", "model-key")),
        ("compatible:small", "guided", ("http://model.example/v1", "model-key")),
        ("openai:small", "mistral:small", ("", "")),
    ],
)
def test_the_models_key_goes_only_to_the_models_server(monkeypatch, embedder, model, expected):
    monkeypatch.setenv("COMPTOIR_EMBEDDER", embedder)
    chosen = environment.embedder("COMPTOIR_EMBEDDER", model, "http://model.example/v1", "model-key")
    assert chosen == (embedder, *expected)


@pytest.mark.parametrize(
    ("value", "advice"),
    [("locale", "use local, off"), ("anthropic:x", "openai"), ("azure:x", "_EMBEDDER_URL")],
)
def test_a_wrong_setting_stops_the_start(monkeypatch, value, advice):
    monkeypatch.setenv("COMPTOIR_EMBEDDER", value)
    with pytest.raises(environment.WrongSetting, match=f"COMPTOIR_EMBEDDER: .*{advice}"):
        environment.embedder("COMPTOIR_EMBEDDER", "guided", "", "")
