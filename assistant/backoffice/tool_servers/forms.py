"""A server's form, whose token goes in and never comes out, and a tool's."""

import json
from collections.abc import Iterator
from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from assistant.integrations.tool_servers.bindings import bound_value
from assistant.models import Binding, Permission, ServerTool, ToolServer
from assistant.models.tool_servers import HEADING
from orders.connectors.forms import AddressField, SecretField
from orders.models import Customer

MAX_LABELS = 100


class ServerForm(forms.Form):
    name = forms.RegexField(
        r"\A[a-z][a-z0-9-]*\Z",
        label=_("Name"),
        max_length=24,
        strip=True,
        help_text=_("It starts the names of its tools. For example: carrier, search."),
        error_messages={"invalid": _("Use small letters, digits and hyphens, and start with a letter.")},
    )
    address = AddressField(
        label=_("Address"), help_text=_("Its Streamable HTTP address, which often ends in /mcp.")
    )
    token = SecretField(_("Bearer token"), max_length=4000)
    forgets_token = forms.BooleanField(label=_("Remove the saved token"), required=False)
    timeout_seconds = forms.IntegerField(
        label=_("Seconds to wait for a call"), min_value=1, max_value=60, initial=10
    )
    is_active = forms.BooleanField(label=pgettext_lazy("server", "Active"), required=False, initial=True)

    def __init__(self, data: Any, server: ToolServer | None = None) -> None:
        names = ("name", "address", "timeout_seconds", "is_active")
        super().__init__(data, initial={name: getattr(server, name) for name in names if server})
        self.server = server
        if server:
            self.fields["name"].disabled = True
            self.fields["address"].help_text = gettext("At a new address, every tool goes back to off.")
        if server and server.encrypted_token:
            self.fields["token"].widget.attrs["placeholder"] = gettext("Saved. Leave empty to keep it.")
        else:
            del self.fields["forgets_token"]

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(gettext("MCP server"), list(self))]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if not self.server and (
            name in settings.MCP_PROGRAMS or ToolServer.objects.filter(name=name).exists()
        ):
            raise forms.ValidationError(_("Another server has this name."))
        return name

    def clean(self) -> None:
        """A token never follows a new address: whoever edits it could read the token at their own server."""
        entered = self.cleaned_data
        keeps_token = entered.get("forgets_token") is False and entered.get("token") == ""
        if self.server and keeps_token and entered.get("address") not in (None, self.server.address):
            self.add_error("token", _("Enter this again, since the address has changed."))

    def new_values(self) -> dict[str, Any]:
        values = {name: self.cleaned_data[name] for name in ("address", "timeout_seconds", "is_active")}
        token = self.cleaned_data["token"]
        return values | ({"token": token} if token or self.cleaned_data.get("forgets_token") else {})


class ToolForm(forms.Form):
    fingerprint = forms.CharField(widget=forms.HiddenInput, max_length=64)
    permission = forms.ChoiceField(
        label=_("Permission"),
        choices=Permission,
        help_text=_(
            "Choose “reads only” only if you know that it changes nothing, whatever its server says."
        ),
    )
    is_for_guests = forms.BooleanField(label=_("Guests may use it too"), required=False)

    def __init__(self, data: Any, tool: ServerTool) -> None:
        self._arguments = json.loads(tool.listed.usable_schema or "{}").get("properties", {})
        initial = {f"bind_{name}": binding for name, binding in tool.bindings.items()}
        initial |= {"permission": tool.permission, "is_for_guests": tool.is_for_guests}
        super().__init__(data, initial=initial)
        for name in self._arguments:
            self.fields[f"bind_{name}"] = forms.ChoiceField(
                label=gettext("Argument %(name)s") % {"name": name},
                required=False,
                choices=[("", gettext("Chosen by the model")), *Binding.choices],
            )
        names = dict.fromkeys([HEADING, *_names_in({"properties": self._arguments})])
        self._worded = list(names)[:MAX_LABELS]
        heading = gettext("Heading")
        for name in self._worded:
            for code, language in settings.LANGUAGES:
                self.fields[f"{code}_{name}"] = forms.CharField(
                    label=f"{name or heading} · {language}",
                    initial=tool.card_words.get(name, {}).get(code),
                    required=False,
                    max_length=100,
                )

    def permission_fields(self) -> list[forms.BoundField]:
        return [self["permission"], self["is_for_guests"], *(self[f"bind_{n}"] for n in self._arguments)]

    def word_fields(self) -> list[forms.BoundField]:
        return [self[f"{code}_{name}"] for name in self._worded for code, _language in settings.LANGUAGES]

    def clean(self) -> None:
        anyone = Customer(pk=1042, email="camille@example.com")
        for name, binding in self._bindings().items():
            if bound_value(self._arguments[name], binding, anyone) is None:
                self.add_error(f"bind_{name}", _("The tool's schema does not accept this value here."))

    def new_values(self) -> dict[str, Any]:
        plain = {name: self.cleaned_data[name] for name in ("fingerprint", "is_for_guests")}
        return plain | {
            "permission": Permission(self.cleaned_data["permission"]),
            "bindings": self._bindings(),
            "card_words": {name: words for name in self._worded if (words := self._words_for(name))},
        }

    def _words_for(self, name: str) -> dict[str, str]:
        typed = {code: self.cleaned_data[f"{code}_{name}"] for code, _language in settings.LANGUAGES}
        return {code: text for code, text in typed.items() if text}

    def _bindings(self) -> dict[str, str]:
        chosen = {name: self.cleaned_data.get(f"bind_{name}") for name in self._arguments}
        return {name: binding for name, binding in chosen.items() if binding}


def _names_in(schema: Any) -> Iterator[str]:
    """The names of a schema's arguments, and of their parts."""
    if isinstance(schema, dict):
        for name, inner in schema.get("properties", {}).items():
            yield name
            yield from _names_in(inner)
        for inner in (schema.get("items"), *schema.get("anyOf", ()), *schema.get("oneOf", ())):
            yield from _names_in(inner)
