"""Turns `provider:name` into a model. Whatever sets one provider apart from another is in this table."""

from collections.abc import Iterator
from typing import NamedTuple

from assistant import Json
from assistant.language.llm.anthropic import AnthropicModel
from assistant.language.llm.chat_completions import ChatCompletionsModel
from assistant.language.llm.prompted import PromptedModel
from assistant.language.llm.quirks import Quirks
from assistant.language.llm.remote import RemoteModel
from assistant.language.llm.responses import ResponsesModel
from assistant.language.llm.schemas import gemini_schema, grammar_schema
from assistant.language.llm.types import Prompt

LOCAL_LEEWAY = 2  # It may have to load, and then read the prompt on a processor.


class Provider(NamedTuple):
    protocol: type[RemoteModel]
    default_url: str
    quirks: Quirks
    example_url: str = "http://127.0.0.1:8080/v1"


PROVIDERS = {
    "mistral": Provider(
        ChatCompletionsModel,
        "https://api.mistral.ai/v1",
        Quirks(
            fields={"max_tokens": 4096},
            call_id_pattern=r"[A-Za-z0-9]{9}",
            asks_for_usage=False,  # It comes unasked, and any unknown field is a 422.
            needs_reply_after_results=True,
            names_results=True,
            echoes=(),
            takes_cache_key=True,
        ),
    ),
    "openai": Provider(
        ResponsesModel,
        "https://api.openai.com/v1",
        Quirks(fields={"max_output_tokens": 8192}, models_without_reasoning=("gpt-3", "gpt-4")),
    ),
    "anthropic": Provider(
        AnthropicModel,
        "https://api.anthropic.com/v1",
        Quirks(
            key_header="x-api-key",
            key_prefix="",
            headers={"anthropic-version": "2023-06-01"},
            fields={"max_tokens": 8192},
            call_id_pattern=r"[A-Za-z0-9_-]{1,64}",
        ),
    ),
    "gemini": Provider(
        ChatCompletionsModel,
        "https://generativelanguage.googleapis.com/v1beta/openai",
        Quirks(
            fields={"max_tokens": 8192},
            tool_schema=gemini_schema,
            names_results=True,
            omits_empty_content=True,
            echoes=("extra_content",),
            call_placeholders={
                "extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}
            },
        ),
    ),
    "groq": Provider(
        ChatCompletionsModel,
        "https://api.groq.com/openai/v1",
        # The limit is low because it counts against the allowance for the minute.
        Quirks(fields={"max_completion_tokens": 2048}, echoes=()),
    ),
    "openrouter": Provider(
        ChatCompletionsModel,
        "https://openrouter.ai/api/v1",
        Quirks(fields={"max_tokens": 8192}, echoes=("reasoning_details",)),
    ),
    "deepseek": Provider(
        ChatCompletionsModel,
        "https://api.deepseek.com/v1",
        Quirks(
            fields={"max_tokens": 8192},
            merges_user_messages=True,
            echoes=("reasoning_content",),
            message_placeholders={"reasoning_content": " "},  # Some models refuse an empty one.
        ),
    ),
    "azure": Provider(
        ChatCompletionsModel,
        "",
        Quirks(key_header="api-key", key_prefix="", fields={"max_completion_tokens": 8192}, echoes=()),
        example_url="https://RESOURCE.openai.azure.com/openai/v1",
    ),
    "ollama": Provider(
        ChatCompletionsModel,
        "http://127.0.0.1:11434/v1",
        Quirks(fields={"max_tokens": 4096}, merges_user_messages=True, echoes=(), leeway=LOCAL_LEEWAY),
    ),
    # The next two apply the model's own chat template, and many of those insist that roles alternate.
    "llamacpp": Provider(
        ChatCompletionsModel,
        "http://127.0.0.1:8080/v1",
        Quirks(
            fields={"max_tokens": 4096},
            call_id_pattern=r"[A-Za-z0-9]{9}",  # As Mistral's templates check.
            tool_schema=grammar_schema,
            merges_user_messages=True,
            needs_reply_after_results=True,
            echoes=("reasoning_content",),
            leeway=LOCAL_LEEWAY,
        ),
    ),
    "vllm": Provider(
        ChatCompletionsModel,
        "http://127.0.0.1:8000/v1",
        # No token limit: vLLM refuses one that does not fit in what is left of the context.
        Quirks(
            call_id_pattern=r"[A-Za-z0-9]{9}",
            merges_user_messages=True,
            needs_reply_after_results=True,
            echoes=(),
            leeway=LOCAL_LEEWAY,
        ),
    ),
    "compatible": Provider(ChatCompletionsModel, "", Quirks()),
    "prompted": Provider(
        PromptedModel,
        "",
        # A small model under a grammar can repeat itself until something stops it.
        Quirks(
            fields={"max_tokens": 768, "temperature": 0.2},
            merges_user_messages=True,
            echoes=(),
            leeway=LOCAL_LEEWAY,
        ),
    ),
}


def possible_bodies(name: str, prompt: Prompt) -> Iterator[Json]:
    """What the model of this name may have been sent, if it has a provider. Its address changes nothing."""
    prefix, _, model = name.partition(":")
    if provider := PROVIDERS.get(prefix):
        yield from provider.protocol(name, model, "", "", provider.quirks).possible_bodies(prompt)


def remote_model(name: str, url: str, key: str) -> RemoteModel:
    prefix, _, model = name.partition(":")
    if prefix not in PROVIDERS or not model.strip():
        raise ValueError(f"use guided, or provider:name with one of {', '.join(PROVIDERS)}; not {name!r}.")
    provider = PROVIDERS[prefix]
    if not (url := url or provider.default_url):
        raise ValueError(f"{prefix}: also needs COMPTOIR_MODEL_URL, such as {provider.example_url}.")
    if not (key.isascii() and key.strip().isprintable()):
        raise ValueError("COMPTOIR_MODEL_KEY holds a character that no key has; copy it again.")
    return provider.protocol(name, model, url.rstrip("/"), key.strip(), provider.quirks)
