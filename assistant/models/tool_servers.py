"""MCP servers that the shop has added, and what it lets their tools do."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant.models.rules import Permission

HEADING = ""  # Among a card's words, a name that no argument has.


class ServerFailure(models.TextChoices):
    UNREACHABLE = "unreachable", _("The server could not be reached.")
    SLOW = "slow", _("The server did not answer in time.")
    DENIED = "denied", _("The server denied access. Check the token.")
    HTTP_ERROR = "http_error", _("The server answered with an error. Check its address.")
    GARBLED = "garbled", _("The server's answer does not follow the protocol.")
    REJECTED = "rejected", _("The server rejected the request.")
    TOO_LARGE = "too_large", _("The server's answer is too large.")
    TOO_MANY_TOOLS = "too_many_tools", _("The server's list of tools is too long.")
    WANTS_INPUT = "wants_input", _("The server asked a question, which Comptoir cannot answer.")
    NO_PROGRAM = "no_program", _("The server's command was not found.")
    STOPPED = "stopped", _("The server stopped before it had answered.")
    TOKEN_LOST = "token_lost", _("SECRET_KEY has changed. Enter this server's token again.")


class DefinitionFault(models.TextChoices):
    NAME = "name", _("Its name is empty, too long, unprintable or listed twice.")
    TOO_LARGE = "too_large", _("Its definition is too large.")
    INVALID = "invalid", _("Its schema is not valid JSON Schema.")
    OUTSIDE_REFERENCE = (
        "outside_reference",
        _("Its schema refers to another document, which is never fetched."),
    )
    RECURSIVE = "recursive", _("Its schema refers to itself.")
    PATTERN = "pattern", _("Its schema has a pattern that cannot be checked in a bounded time.")
    KEYWORD = "keyword", _("Its schema uses a keyword that Comptoir does not support there.")
    ARGUMENT_NAME = "argument_name", _("One of its arguments has a name that models do not accept.")


class Binding(models.TextChoices):
    """What fills an argument in the model's place."""

    EMAIL = "email", _("The customer's e-mail")
    ID = "id", _("The customer's id in Comptoir")


@dataclass(frozen=True)
class Definition:
    """A tool as its server describes it. Schemas are JSON text, since PostgreSQL would reorder their keys."""

    name: str
    title: str
    description: str
    schema: str
    fingerprint: str
    usable_schema: str = ""  # What the model is shown and the gate checks. Empty if there is a fault.
    fault: str = ""
    fault_detail: str = ""

    @property
    def cause(self) -> str:
        return _explained(DefinitionFault(self.fault).label, self.fault_detail) if self.fault else ""


class ToolServer(models.Model):
    name = models.CharField(_("name"), max_length=24, unique=True)  # The start of its tools' names.
    address = models.CharField(max_length=500, blank=True)  # Blank for a program, which only a setting names.
    encrypted_token = models.TextField(blank=True)
    timeout_seconds = models.PositiveSmallIntegerField(default=10)
    is_active = models.BooleanField(_("active"), default=True)

    listed_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)  # Cleared by the next answer.
    failure = models.CharField(max_length=16, choices=ServerFailure, blank=True)
    failure_detail = models.CharField(max_length=200, blank=True)

    class Meta:
        verbose_name = _("tool server")
        verbose_name_plural = _("tool servers")
        default_permissions = ()  # Those of the settings apply.

    def __str__(self) -> str:
        return self.name

    @property
    def program(self) -> dict[str, Any] | None:
        return None if self.address else settings.MCP_PROGRAMS.get(self.name)

    @property
    def host(self) -> str:
        """All that a list shows of the address, since some servers take a key in its path or query."""
        return urlsplit(self.address).netloc

    @property
    def is_in_use(self) -> bool:
        return self.is_active and bool(self.address or self.program)

    @property
    def seconds_allowed(self) -> int:
        return int((self.program or {}).get("timeout_seconds", self.timeout_seconds))

    @property
    def last_error(self) -> str:
        return _explained(ServerFailure(self.failure).label, self.failure_detail) if self.failure else ""


class ServerTool(models.Model):
    server = models.ForeignKey(ToolServer, models.CASCADE, related_name="tools")
    name = models.CharField(max_length=64, unique=True)  # As the model knows it.
    is_listed = models.BooleanField(default=True)
    listed_definition = models.JSONField()
    approved_definition = models.JSONField(null=True)  # The only one that a model or a customer sees.
    approved_at = models.DateTimeField(default=timezone.now)  # Older requests were made for another tool.
    needs_review = models.BooleanField(default=False)  # It changed while it was on.

    permission = models.CharField(max_length=16, choices=Permission, default=Permission.OFF)
    bindings = models.JSONField(default=dict)  # From an argument's name to a `Binding`.
    is_for_guests = models.BooleanField(default=False)
    card_words = models.JSONField(default=dict)  # The shop's labels, by argument name and then by language.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    @property
    def listed(self) -> Definition:
        return Definition(**self.listed_definition)

    @property
    def approved(self) -> Definition | None:
        return Definition(**self.approved_definition) if self.approved_definition else None

    @property
    def has_changed(self) -> bool:
        return self.approved is not None and self.approved.fingerprint != self.listed.fingerprint


def _explained(label: Any, detail: str) -> str:
    return f"{label} ({detail})" if detail else str(label)
