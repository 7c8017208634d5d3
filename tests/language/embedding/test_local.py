import json
import logging
import threading

import huggingface_hub
import numpy as np
import pytest

from assistant.language.embedding import EmbedderUnavailable, LocalEmbedder, Tokens, local


def test_a_translation_is_nearer_than_another_subject(sentence_model):
    texts = ["Le vase est arrivé cassé.", "The vase arrived broken.", "Quel temps fera-t-il demain ?"]
    french, english, other = sentence_model.embed(texts)
    assert french @ english > 0.9
    assert french @ other < 0.3
    # As the sentence-transformers library computes it, with torch.
    assert french[:5] == pytest.approx([0.0609, 0.0487, 0.1140, 0.0300, 0.0144], abs=3e-4)


def test_a_text_has_the_same_vector_whatever_stands_beside_it(sentence_model):
    alone = sentence_model.embed(["Where is my parcel?"])[0]
    among = sentence_model.embed(["long " * 5000, "Where is my parcel?", "", "\ud800\0"])
    assert among[1] == pytest.approx(alone, abs=1e-5)
    assert np.isfinite(among).all()
    assert sentence_model.embed([]).shape == (0, 384)


def test_tokens_are_stored_whole_and_prefer_the_text_that_names_the_thing(sentence_model):
    texts = ["my sofa is stained", "How to clean a couch", "How to clean a frying pan"]
    question, *answers = (each.tokens for each in sentence_model.encode(texts))
    stored = [Tokens.from_bytes(each.to_bytes(), 384) for each in answers]
    assert question.likeness_to(stored) == question.likeness_to(answers)
    assert question.likeness_to(stored)[0] > question.likeness_to(stored)[1]
    assert question.likeness_to([question]) == pytest.approx([1], abs=0.1)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(local, "_cache", lambda: tmp_path)
    return tmp_path


def test_nobody_waits_for_the_download_whose_progress_shows(empty_cache, monkeypatch):
    started, may_end = threading.Event(), threading.Event()

    def download(_repository, _name):
        (empty_cache / "blobs").mkdir()
        with (empty_cache / "blobs" / "weights.incomplete").open("wb") as file:
            file.truncate(local.DOWNLOAD_BYTES // 4)
        started.set()
        may_end.wait(30)
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    embedder = LocalEmbedder()
    assert not embedder.is_downloading
    with pytest.raises(EmbedderUnavailable, match="being downloaded"):
        embedder.embed(["text"])
    assert started.wait(30)
    assert (embedder.is_downloading, embedder.percent_downloaded) == (True, 25)

    may_end.set()
    with pytest.raises(EmbedderUnavailable, match="could not be downloaded"):
        embedder.wait()
    assert not embedder.is_downloading  # It is not tried again at every message.


def test_a_hub_out_of_reach_is_told_in_two_lines_with_its_cause(empty_cache, monkeypatch, caplog):
    def download(_repository, _name):
        logging.getLogger("huggingface_hub.utils._http").warning("Retrying in 1s")
        raise FileNotFoundError from ConnectionRefusedError()

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    caplog.set_level(logging.WARNING, "huggingface_hub")
    with pytest.raises(EmbedderUnavailable, match="ConnectionRefusedError"):
        LocalEmbedder().wait()
    assert [record.name for record in caplog.records] == [local.__name__] * 2


def test_a_damaged_model_says_what_to_delete(empty_cache):
    (empty_cache / "refs").mkdir()
    (empty_cache / "refs" / "main").write_text("abc")
    (folder := empty_cache / "snapshots" / "abc").mkdir(parents=True)
    for name in local.FILES:
        (folder / name).write_text(json.dumps({}))
    with pytest.raises(EmbedderUnavailable, match=f"damaged.*Delete {empty_cache}"):
        LocalEmbedder().wait()
