import pytest

from assistant.language.guided import GuidedModel
from tests.language.guided.shop import Chat
from tests.support.environment import ROOT

VECTORS = ROOT / ".pytest_cache" / "guided"  # Shared by the workers, and kept from one run to the next.


@pytest.fixture(scope="session")
def trained(sentence_model):
    VECTORS.parent.mkdir(exist_ok=True)
    model = GuidedModel(sentence_model, VECTORS)
    model.wait()
    return model


@pytest.fixture(params=["spelling", "meaning"])
def either_classifier(request, monkeypatch):
    """Conversations must hold both before and after the sentence model takes over."""
    if request.param == "meaning":
        monkeypatch.setattr(Chat, "model", request.getfixturevalue("trained"))
