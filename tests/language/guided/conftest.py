from hashlib import sha256

import pytest

from assistant.language.guided import GuidedModel
from tests.language.guided.shop import Chat
from tests.support.environment import ROOT


@pytest.fixture(scope="session")
def trained(sentence_model, pytestconfig):
    """Its vectors are shared by the workers, and kept until the code that computes them changes."""
    files = [ROOT / "requirements.txt", *sorted((ROOT / "assistant/language/embedding").glob("*.py"))]
    digest = sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]
    model = GuidedModel(sentence_model, pytestconfig.cache.mkdir(f"guided-{digest}"))
    model.wait()
    return model


@pytest.fixture(params=["spelling", "meaning"])
def either_classifier(request, monkeypatch):
    """Conversations must hold both before and after the sentence model takes over."""
    if request.param == "meaning":
        monkeypatch.setattr(Chat, "model", request.getfixturevalue("trained"))
