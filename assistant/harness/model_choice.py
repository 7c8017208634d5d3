from functools import cache

from django.conf import settings

from assistant.guided import GuidedModel
from assistant.llm.providers import remote_model
from assistant.llm.types import Model


def configured_model() -> Model:
    return _model(settings.MODEL, settings.MODEL_URL, settings.MODEL_KEY)


@cache
def _model(name: str, url: str, key: str) -> Model:
    return GuidedModel() if name == GuidedModel.name else remote_model(name, url, key)
