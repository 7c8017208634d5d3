import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Flag, auto
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from django.conf import settings
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from jsonschema import Draft202012Validator
from referencing import Registry

from assistant import Json
from assistant.language.llm.types import ToolSpec
from assistant.models import Conversation, Entry, Permission, Request, Rules
from assistant.tools.faults import InvalidTool, check_declaration
from orders.actors import Actor
from orders.models import Customer, Order, Variant

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Harness(Protocol):
    """What only a running turn can do for a tool."""

    def delegate(self, tasks: list[str]) -> list[Json]: ...

    def guarded(self, text: str) -> str:
        """A model's text, without the codes and links that come from no record."""


@dataclass(frozen=True)
class Caller:
    """On whose behalf a tool runs. It comes from the sign-in, and no argument can change it."""

    signed_in: Customer | None  # None for a guest.
    actor: Actor
    rules: Rules
    conversation: Conversation | None = None
    message_id: int | None = None
    request: Request | None = None  # Set when a stored request is being rechecked or carried out.
    corrected: Request | None = None  # The card that the customer is changing, locked.
    stated_at: datetime | None = None  # Set when staff act on what the customer stated earlier.
    only: frozenset[str] | None = None  # Set by a door that opens on some tools and not the others.
    has_token: bool = False  # An outside application calls, through `/mcp`.
    objection: "Refusal | None" = None  # The door's own "no", which the gate gives and audits.
    calls_spent: int = 0  # Of the turn's budget, by other agents.
    harness: Harness | None = None  # Set for the main agent.
    is_for_a_suggestion: bool = False  # The call is logged for staff, and leaves no other mark.

    @property
    def customer(self) -> Customer:
        if self.signed_in is None:
            raise Refusal("not_signed_in", "The customer is a guest. Call verify_email first.")
        return self.signed_in

    @property
    def is_a_person(self) -> bool:
        """The customer or an agent, by hand: neither a model nor an application."""
        return self.actor.kind in ("customer", "staff") and not self.has_token

    @property
    def is_staff(self) -> bool:
        """An agent, by hand."""
        return self.is_a_person and self.actor.kind == "staff"

    @property
    def request_id(self) -> str | None:
        """The same each time that one request is run, so it can serve as an idempotency key."""
        return str(self.request.pk) if self.request else None

    @property
    def audience(self) -> "Audience":
        return Audience.TOKENS if self.has_token else Audience.of(self.signed_in)


@dataclass(frozen=True)
class Result:
    """What a tool returns when there is more to it than its content."""

    content: Json
    order: Order | None = None  # The customer sees its card.
    on_logged: Callable[[Entry], None] | None = None  # Runs in the transaction that logs the call.
    variants: Sequence[Variant] = ()  # The customer sees their products' cards.


@dataclass(frozen=True)
class Terms:
    """What a request would do if it ran now. Code computes these; the model has no say."""

    identity: Any = None  # Equal for two calls that ask the same. Left out, the order and the arguments.
    order: Order | None = None
    amount_cents: int | None = None  # It counts towards the threshold and the daily cap.
    calculation: Json = field(default_factory=dict)
    doubts: Sequence[str] = ()  # Why it must wait for staff: `ReviewReason`s, or its kind's own codes.
    asked_at: datetime | None = None
    arguments: Json | None = None  # To store in place of the call's own, with what those left unsaid.


class Refusal(Exception):
    """A tool's own "no". It goes back to the model as a result that it can act on."""

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.content = {"error": code, "message": message, **details}

    @property
    def rule(self) -> str:
        """For the part of the log that is kept for good, where a sentence given as a code has no place."""
        return self.code if re.fullmatch(r"[a-z][a-z0-9_]{0,63}", str(self.code)) else "tool_refused"


class OutcomeUnknown(Refusal):
    """A write went out and no answer came back. It may have been done, so only a person may send it again."""


class NotSent(Refusal):
    """A write never left, for a cause that may pass. One that a person has agreed to is tried again."""


class Audience(Flag):
    CUSTOMERS = auto()
    GUESTS = auto()
    ANYONE = CUSTOMERS | GUESTS  # In the chat.
    TOKENS = auto()
    NOBODY = 0  # Only a page of the admin makes its requests.

    @classmethod
    def of(cls, customer: Customer | None) -> "Audience":
        return cls.CUSTOMERS if customer else cls.GUESTS


@dataclass(frozen=True)
class Tool:
    spec: ToolSpec
    least_permission: Permission
    label: "StrOrPromise"  # Shown to the customer while the tool is at work.
    run: Callable[..., Json | Result]
    assess: Callable[..., Terms]
    audience: Audience
    is_available: Callable[[], bool] = lambda: True  # Whether it has anything to work on in this shop.
    # It talks to the network, so it runs outside any transaction. It raises `Refusal` only when it is
    # certain that nothing was done: after any other exception, a write's outcome is unknown.
    calls_out: bool = False
    title: "StrOrPromise" = ""  # The heading of its card. Left out, it is the label.
    labels: Mapping[str, "StrOrPromise"] = field(default_factory=dict)  # For its card, by argument name.
    is_built_in: bool = False  # What any other returns is outside text, of any shape and size.
    is_replaceable: bool = False  # A shop's own tool of the same name takes its place.
    has_kind: bool = False  # A request kind declared it. The requests of any other tool are plain.

    def __post_init__(self) -> None:
        if isinstance(self.title, str) and not self.title:  # A lazy one cannot be read before Django is up.
            object.__setattr__(self, "title", self.label)

    @cached_property
    def validator(self) -> Draft202012Validator:
        return Draft202012Validator(self.spec.schema, registry=Registry())  # Empty: no $ref is ever fetched.

    def spec_under(self, rules: Rules) -> ToolSpec:
        """As a model is shown it, at every call."""
        description = rules.tool_descriptions.get(self.spec.name) or self.spec.description
        return replace(self.spec, description=description, schema=self._shown_schema)

    @cached_property
    def _shown_schema(self) -> Json:
        return _without_bounds(self.spec.schema) if self.is_built_in else self.spec.schema

    def permission(self, rules: Rules) -> Permission:
        """Settings can make a tool stricter than it declares, never looser."""
        chosen = Permission(rules.tool_permissions.get(self.spec.name, self.least_permission))
        return max(chosen, self.least_permission, key=lambda permission: permission.strictness)


REGISTRY: dict[str, Tool] = {}
KIND_NAMES: set[str] = set()  # In the API, where no tool's requests may pass for a kind's.
ROOMY_CONTEXT_TOKENS = 6000
_BOUNDS = ("minLength", "maxLength", "minimum", "maximum", "additionalProperties")
_FEW_ITEMS = 20  # A model must be told of a limit as low as this.
AT_WORK = _("Working on it")


def object_schema(properties: Json, optional: Collection[str] = ()) -> Json:
    required = [name for name in properties if name not in optional]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def text_schema(description: str, max_length: int) -> Json:
    described = {"description": description} if description else {}
    return {"type": "string", **described, "minLength": 1, "maxLength": max_length}


def _without_bounds(schema: Json) -> Json:
    """Less the bounds that no sensible call comes near. The gate checks them all the same, and names them."""
    shown = {key: value for key, value in schema.items() if key not in _BOUNDS and value != []}
    if shown.get("maxItems", 0) > _FEW_ITEMS:
        shown = {key: value for key, value in shown.items() if key not in ("minItems", "maxItems")}
    if "properties" in shown:
        shown["properties"] = {name: _without_bounds(each) for name, each in shown["properties"].items()}
    if "items" in shown:
        shown["items"] = _without_bounds(shown["items"])
    return shown


def is_context_roomy() -> bool:
    """A small context goes without the tools that a return does not need, which take 600 tokens."""
    return bool(settings.CONTEXT_TOKENS >= ROOMY_CONTEXT_TOKENS)


def add_tool(new: Tool) -> None:
    name = new.spec.name
    if name in KIND_NAMES or (name in REGISTRY and (new.is_built_in or not REGISTRY[name].is_replaceable)):
        raise InvalidTool(name, "this name is taken. Rename the function")
    REGISTRY[name] = new


def _plain_terms(caller: Caller, /, **arguments: Any) -> Terms:
    return Terms(identity=arguments)


def tool(
    description: str,
    *,
    permission: Permission,
    parameters: Json | None = None,
    optional: Collection[str] = (),
    label: "StrOrPromise" = AT_WORK,
    assess: Callable[..., Terms] = _plain_terms,
    audience: Audience = Audience.CUSTOMERS,
    is_available: Callable[[], bool] = lambda: True,
    calls_out: bool = False,
    title: "StrOrPromise" = "",
    is_replaceable: bool = False,
) -> Callable[[Callable[..., Any]], Tool]:
    """Declare `function(caller, **arguments)` as a tool. The description is a prompt: review it as such."""

    def register(function: Callable[..., Any]) -> Tool:
        name = function.__name__
        is_built_in = function.__module__.startswith("assistant.")
        if assess is not _plain_terms and not is_built_in:
            raise InvalidTool(name, "only Comptoir's own tools can set a price. Remove assess")
        check_declaration(name, function, description, permission, parameters or {}, optional)
        declared = Tool(
            ToolSpec(name, description, object_schema(parameters or {}, optional)),
            Permission(permission),
            label,
            function,
            assess,
            audience,
            is_available,
            calls_out,
            title=in_words(name) if label is AT_WORK and isinstance(title, str) and not title else title,
            is_built_in=is_built_in,
            is_replaceable=is_replaceable,
        )
        add_tool(declared)
        return declared

    return register


def in_words(name: str) -> str:
    """For a tool or an argument that has no title: "gift_note" and "giftNote" read "Gift note"."""
    spaced = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda capital: f" {capital[0].lower()}", name)
    return capfirst(" ".join(spaced.replace("_", " ").split())) or name
