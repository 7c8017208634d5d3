"""Turns `provider:name` into a model."""

from assistant.llm.chat_completions import ChatCompletionsModel
from assistant.llm.types import Model

DEFAULT_URLS = {
    "compatible": "",
    "mistral": "https://api.mistral.ai/v1",
    "ollama": "http://127.0.0.1:11434/v1",
    "openai": "https://api.openai.com/v1",
}


def remote_model(name: str, url: str, key: str) -> Model:
    provider, _, model = name.partition(":")
    if provider not in DEFAULT_URLS or not model:
        raise ValueError(f"use guided, or provider:name with one of {', '.join(DEFAULT_URLS)}; not {name!r}.")
    if not (url := url or DEFAULT_URLS[provider]):
        raise ValueError(f"{provider}: also needs COMPTOIR_MODEL_URL, such as http://127.0.0.1:8080/v1.")
    return ChatCompletionsModel(name, model, url.rstrip("/"), key)
