"""What the rest of Comptoir asks about a request. The kinds themselves are in `assistant/request_kinds/`."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.conversations.triage import TOPICS_OF_KINDS
from assistant.language.llm.types import ToolSpec
from assistant.models import ERASED, Conversation, Entry, Permission, Request, ReviewReason, Rules, Topic
from assistant.plumbing.hours import decision_deadline
from assistant.tools.argument_rows import argument_rows
from assistant.tools.declaration import (
    AT_WORK,
    KIND_NAMES,
    REGISTRY,
    Audience,
    Caller,
    Terms,
    Tool,
    add_tool,
    in_words,
    is_context_roomy,
    object_schema,
)
from assistant.tools.editors import Editor, FormEditor, InvalidChoice, Page
from assistant.tools.faults import InvalidTool, check_declaration
from assistant.tools.request_facts import standing_of, why_staff
from assistant.tools.staff_forms import StaffForm
from orders.actors import Actor
from orders.connectors.writes import ShopWrite
from orders.models import Order, Remedy

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

PLAIN = ""  # In `KINDS`, that of every tool that has no kind of its own.
SHOWS_AS_DONE = "shows_as_done"  # The code of a task's warning that the shop has all or part of it already.
KINDS: dict[str, "RequestKind"] = {}
_CANCELS = re.compile(r"(?:^|[_-])(?:[Cc]ancel|[Aa]nnuler?)(?![a-z])")

Kind = TypeVar("Kind", bound="type[RequestKind]")


class RequestKind:
    """A kind sets `name`, `title`, `description` and `parameters`, and writes `assess` and `run`.

    All the rest has a default. docs/contributors/contributing.md has an example.
    """

    # Its tool.

    name: ClassVar[str]
    title: "StrOrPromise"
    description: ClassVar[str]  # A prompt: review it as such.
    parameters: ClassVar[Json]
    optional: ClassVar[Collection[str]] = ()
    permission: ClassVar[Permission] = Permission.CONFIRM
    label: "StrOrPromise" = AT_WORK
    audience: ClassVar[Audience] = Audience.CUSTOMERS | Audience.TOKENS
    is_replaceable: ClassVar[bool] = True  # By a shop's own tool of the same name.
    topic: ClassVar[Topic | None] = None  # In the inbox, of a conversation in which it is called.

    def is_available(self) -> bool:
        """Whether models are offered its tool. One with a small context has room for returns only."""
        return is_context_roomy()

    def assess(self, caller: Caller, *args: Any, **arguments: Any) -> Terms:
        """What the request would do now. It is asked again at confirmation and approval, under the locks."""
        raise NotImplementedError

    def run(self, caller: Caller, request: Request) -> Json:
        """Carry it out, once. With a `shop_write`, record that it was done. What it returns is logged."""
        raise NotImplementedError

    def refresh(self, request: Request) -> bool:
        """Ask the shop for what else `assess` reads, outside any transaction. False if it did not answer."""
        return True

    def calls_out(self, request: Request) -> bool:
        """If so, a job calls `run` outside any transaction, and a lost answer goes to staff."""
        return False

    # If it is carried out in the shop: by the connector, or else by staff, as a task.

    def shop_write(self, request: Request) -> ShopWrite | None:
        """With `request.shop_mark` as its mark. Whether there is one must not change once it is granted."""
        return None

    def needs_hands(self, request: Request) -> bool:
        """Whether its write is only a part of what must be done, so that staff do it all."""
        return False

    def task_steps(self, request: Request) -> list[str]:
        """Exactly what a person has to do in the shop."""
        raise NotImplementedError

    def task_warnings(self, request: Request) -> dict[str, str]:
        """By code, what the order now shows that staff must read before they do it."""
        assert request.order
        if request.order.customer_id != request.customer_id:
            return {"other_owner": gettext("The shop has since given this order to another customer.")}
        if request.order.status == Order.Status.CANCELLED:
            return {"cancelled": gettext("The shop now shows this order as cancelled.")}
        if request.order.may_have_shipped:
            return {"shipped": gettext("The shop's data says that this order has shipped, or may have.")}
        return {}

    def can_be_unmarked(self, request: Request) -> bool:
        """Whether, once its task is marked as done, `unmark` can still take back what `run` recorded."""
        return False

    def unmark(self, request: Request, *, actor: Actor) -> None:
        raise NotImplementedError

    # Whether it waits, and what it cannot stand beside.

    review_reasons: ClassVar[Mapping[str, "StrOrPromise"]] = {}  # Its own codes in `Terms.doubts`, worded.
    can_be_reduced: ClassVar[bool] = False
    outlives_its_switch: ClassVar[bool] = False  # Once confirmed, it is decided even if its tool is off.
    obstacle: "StrOrPromise" = _("The order or the settings have changed, so this is no longer possible.")

    def conflicts_with(self, request: Request, other: Request) -> bool:
        """Asked of both kinds, for two requests on one order. A card gives way; anything else blocks."""
        if request.amount_cents is None:  # A second change of address may follow the first.
            return other.tool == request.tool and request.is_open and other.is_open
        return other.tool == request.tool or bool(request.quantities.keys() & other.quantities.keys())

    def replaces(self, request: Request, card: Request) -> bool:
        """Whether an unconfirmed card gives way to it, though the two do not conflict."""
        return False

    def supersedes(self, request: Request, earlier: Request) -> bool:
        """Whether, once granted, it cancels a conflicting request that still waits for staff."""
        return False

    def more_reasons(self, request: Request, amounts: list[tuple[int, str]], rules: Rules) -> list[str]:
        """Reasons to wait that depend on `amounts`, which are those that the threshold adds up."""
        return []

    def deadline(self, request: Request, rules: Rules) -> datetime | None:
        return decision_deadline(request, rules)

    def must_precede_shipping(self, request: Request) -> bool:
        """Then it is urgent for as long as it waits for staff."""
        return self.shop_write(request) is not None

    def is_withdrawal(self, request: Request) -> bool:
        """In law. The customer then gets a receipt, and an erasure leaves it for staff to decide."""
        return False

    def offer(self, request: Request) -> object:
        """What the customer agrees to. If it changes before they confirm, they get a new card."""
        return request.amount_cents, json.dumps(request.calculation, sort_keys=True)

    # What the customer chooses.

    remedies: ClassVar[Sequence[Remedy]] = ()
    form_class: ClassVar[type[forms.Form] | None] = None  # Its fields are arguments that they may change.
    staff_form: ClassVar[type[StaffForm] | None] = None  # With it, staff can start one from an order.

    def remedies_for(self, request: Request) -> Sequence[Remedy]:
        return self.remedies

    def form(self, request: Request, data: Mapping[str, Any] | None = None) -> forms.Form | None:
        return self.form_class(data, initial=request.arguments) if self.form_class else None

    def editor(self, request: Request, page: Page) -> Editor | None:
        """For a card that is still to be confirmed."""
        form = self.form(request)
        return FormEditor(form, request) if form else None

    def corrected(self, request: Request, entered: Mapping[str, Any]) -> Json | None:
        """The arguments of the card that takes its place, or None if nothing was changed."""
        form = self.form(request, entered)
        return FormEditor(form, request).corrected_arguments() if form else None

    def starter(self, order: Order, page: Page) -> Editor | None:
        """A form on an order's card, with which the customer starts such a request."""
        return None

    def started(self, order: Order, entered: Mapping[str, Any]) -> Json:
        """The arguments, beside the order's number, from what they entered in that form."""
        raise InvalidChoice(gettext("This cannot be done here. Please ask for a person."))

    def alternative_to(self, request: Request) -> str:
        """The name of a kind that the customer may prefer for the same units."""
        return ""

    def instead_of(self, card: Request, page: Page) -> Editor | None:
        """A starter for the units of a card to which this kind is the alternative."""
        return None

    def starters_asked(self, conversation: Conversation, page: Page) -> Mapping[int, Editor]:
        """Those that the assistant has asked them to fill in, by the position of its reply."""
        return {}

    def cancels(self, request: Request) -> bool | None:
        """Whether its action is to cancel, so that "yes, cancel it" confirms it. None if nobody knows."""
        return bool(_CANCELS.search(request.tool)) or None  # It may be called void_order.

    # How it reads.

    labels: ClassVar[Mapping[str, "StrOrPromise"]] = {}  # By argument name.
    amount_label: "StrOrPromise" = _("Amount")
    confirm_label: "StrOrPromise" = _("Confirm")  # The two buttons of a proposal that has no remedies.
    decline_label: "StrOrPromise" = _("Cancel this request")
    expiry_causes: ClassVar[Mapping[str, "StrOrPromise"]] = {}  # For the customer, by the code of a refusal.
    card_template: ClassVar[str] = "customers/request.html"
    approval_template: ClassVar[str] = "backoffice/approval.html"
    is_always_mailed: ClassVar[bool] = True  # Otherwise, only an outcome that was waited for or is bad news.
    is_mailed_while_open: ClassVar[bool] = False  # Also once confirmed, so that the customer can object.
    has_dashboard_line: ClassVar[bool] = True

    def title_of(self, request: Request) -> str:
        return str(self.title)

    def subtitle(self, request: Request) -> str:
        return ""

    def details(self, request: Request) -> list[tuple[str, str]]:
        """Exactly what will be done. The order, its items and the amount are shown apart."""
        apart = {"order_number": request.order_id, "items": request.quantities}
        shown = {name: value for name, value in request.arguments.items() if not apart.get(name)}
        return argument_rows(shown, REGISTRY.get(self.name))

    def packing_details(self, request: Request) -> list[tuple[str, str]]:
        """The details for staff and for the printed voucher, which may add the shop's own references."""
        return self.details(request)

    def grant_notice(self, entry: Entry) -> str:
        """From the entry that logs its voucher, if the usual words would mislead."""
        return ""

    def question(self, request: Request) -> str:
        """What a typed "yes" agrees to."""
        return str(_("Shall we go ahead?"))

    def afterword(self, request: Request) -> str:
        """Once it is closed, what that means for the customer. It is on the card, and in the mail."""
        return ""

    def is_overtaken(self, request: Request) -> bool:
        """Whether it was not done because the order shipped first. Its card then offers what still can be."""
        return False

    def postscript(self, request: Request) -> str:
        """It ends each mail about it."""
        return ""

    def reason_label(self, code: str) -> str:
        if code in self.review_reasons:
            return str(self.review_reasons[code])
        return str(ReviewReason(code).label) if code in ReviewReason.values else in_words(code)

    def approval_context(self, request: Request) -> Json:
        """More variables for `approval_template`."""
        return {}

    # What programs and models are told.

    api_name: ClassVar[str] = ""  # If it is not its tool's.
    mcp_description: ClassVar[str] = ""  # If `description` speaks of what only the chat has.
    listed_under: ClassVar[str] = "requests"  # In what a model is told of an order.

    def public_name(self, request: Request) -> str:
        return self.api_name or request.tool

    def api_fields(self, request: Request) -> Json:
        return {}

    def facts(self, request: Request) -> Json:
        """For a model that reads the order. It may repeat any of it to the customer."""
        return {"kind": self.public_name(request)} | standing_of(request)

    def line_facts(self, order: Order) -> Mapping[int, Json]:
        """By line number, what a model that reads the order needs in order to call its tool."""
        return {}

    def proposal_facts(self, request: Request) -> Json:
        """For the model that has just proposed it."""
        return {"needs_staff": bool(request.review_reasons)} | why_staff(request)

    def card_facts(self, request: Request) -> Json:
        """Logged with each change while it is open. A model cannot go by its own call after a correction."""
        return {"arguments": request.arguments, "corrected_by_customer": True} if request.original_id else {}

    def grants(self, request: Request) -> Collection[str] | None:
        """What a reply may say that it gives, as values of the harness's `Thing`. None is anything."""
        return ["order_change", *(["refund"] if request.amount_cents else [])]

    # What erasure keeps.

    kept_arguments: ClassVar[Collection[str]] = ()  # Those that can hold nothing personal.

    def erase(self, request: Request) -> None:
        """An open one keeps what it takes to run. The keys stay, so that the methods above still read it."""
        if not request.is_open:
            request.arguments = {
                name: value if name in self.kept_arguments else _erased(value, str | int | float)
                for name, value in request.arguments.items()
            }
            request.calculation = _erased(request.calculation, str)

    # What else happens, under the request's locks.

    def on_shown(self, request: Request) -> None:
        """Its card has been put in one more conversation."""

    def on_replaced(self, card: Request, successor: Request, caller: Caller) -> None: ...

    def on_declined(self, card: Request) -> None: ...

    def on_abandoned(self, card: Request) -> None:
        """It has ended with no answer from the customer: it expired, or they were erased."""

    def on_confirmed(self, request: Request) -> None:
        """It has been run, or now waits for staff."""

    def on_approved(self, request: Request) -> None: ...

    def on_not_done(self, request: Request) -> None:
        """Staff have refused it, or found that it cannot be done."""


def register(kind_class: Kind) -> Kind:
    """Declare a kind, and with it its tool."""
    kind = kind_class()
    if Permission(kind.permission).strictness < Permission.CONFIRM.strictness:
        raise InvalidTool(kind.name, "a request needs the permission confirm, or a stricter one")
    check_declaration(
        kind.name, kind.assess, kind.description, kind.permission, kind.parameters, kind.optional
    )

    def run(caller: Caller, /, **_arguments: Any) -> Json:
        assert caller.request, "The gate runs a confirm tool only through its request."
        return kind.run(caller, caller.request)

    add_tool(
        Tool(
            ToolSpec(kind.name, kind.description, object_schema(kind.parameters, kind.optional)),
            kind.permission,
            kind.label,
            run,
            kind.assess,
            kind.audience,
            kind.is_available,
            title=kind.title,
            labels=kind.labels,
            is_built_in=True,
            is_replaceable=kind.is_replaceable,
            has_kind=True,
        )
    )
    KINDS[kind.name] = kind
    if kind.topic:
        TOPICS_OF_KINDS[kind.name] = kind.topic
    KIND_NAMES.update({kind.api_name} - {""})
    return kind_class


def kind_of(request: Request) -> RequestKind:
    """The one that made it, whichever tool bears that name today."""
    return KINDS.get(PLAIN if request.is_plain else request.tool) or KINDS[PLAIN]


def kind_logged(data: Json) -> RequestKind:
    """From the data of one of a request's entries."""
    return KINDS.get(data.get("tool", PLAIN)) or KINDS[PLAIN]


def is_withdrawal(request: Request) -> bool:
    return kind_of(request).is_withdrawal(request)


def reasons_logged(data: Json) -> list[str]:
    """Why a request waited, in words, from the data of one of its entries."""
    return [kind_logged(data).reason_label(code) for code in data.get("review", {}).get("reasons", [])]


def kind_tools() -> list[str]:
    """The names of the kinds' tools, less those that a shop has replaced."""
    return [name for name, tool in REGISTRY.items() if tool.has_kind]


def listed_facts(
    requests: Iterable[Request], more: Callable[[Request, Json], Json] = lambda _request, _facts: {}
) -> dict[str, list[Json]]:
    listed = defaultdict(list)
    for request in requests:
        kind = kind_of(request)
        facts = kind.facts(request)
        listed[kind.listed_under].append(facts | more(request, facts))
    return dict(listed)


def facts_by_line(order: Order, rules: Rules) -> Mapping[int, Json]:
    facts = defaultdict[int, Json](dict)
    for name in kind_tools():
        if REGISTRY[name].is_available() and REGISTRY[name].permission(rules) != Permission.OFF:
            for number, told in KINDS[name].line_facts(order).items():
                facts[number] |= told
    return facts


def _erased(value: Any, types: Any) -> Any:
    if isinstance(value, dict):
        return {key: _erased(each, types) for key, each in value.items()}
    if isinstance(value, list):
        return [_erased(each, types) for each in value]
    return ERASED if isinstance(value, types) else value
