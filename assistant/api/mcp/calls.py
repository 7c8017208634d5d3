"""Takes a token's call to the gate, as its holder, and a proposal on to the customer."""

import json
from dataclasses import replace
from functools import partial

from django.db import transaction

from assistant import Json, gate
from assistant.api.mcp.offer import EMAIL_ARGUMENT, EMAIL_CHARACTERS, names_a_customer
from assistant.customers.identity.access_tokens import tools_of
from assistant.language.llm.types import ToolCall, ToolResult
from assistant.models import AccessToken, Request, Rules
from assistant.plumbing import limits
from assistant.plumbing.asgi import DatabaseThreads
from assistant.tools import Caller, Refusal
from assistant.tools.kinds import kind_tools
from orders.actions.customers import stored_email
from orders.characters import storable
from orders.models import Customer

threads = DatabaseThreads(4, "mcp")
_NEXT_STEP = {
    Request.State.PROPOSED: "Nothing is granted yet. The customer has a card in the shop's chat, and only "
    "they can confirm it there, before expires_at. If needs_staff is true, a person then decides. "
    "lookup_order tells where it stands.",
    Request.State.AWAITING_APPROVAL: "The customer has confirmed this already. It waits for a person.",
    Request.State.UNDER_WAY: "The customer has confirmed this already. It is being carried out.",
}


def current_token(token_id: int) -> AccessToken:
    """Read again, since rights can change while a request arrives."""
    return AccessToken.objects.select_related("staff", "customer").get(pk=token_id)


def call(token_id: int, name: str, arguments: Json) -> ToolResult:
    token, arguments = current_token(token_id), dict(arguments)
    allowed = tools_of(token)
    caller = Caller(token.customer, token.actor, Rules.current(), only=allowed, has_token=True)
    try:
        if name in allowed and names_a_customer(token, name):
            caller = replace(caller, signed_in=_customer_at(arguments.pop(EMAIL_ARGUMENT, None)))
        if name in allowed and name in kind_tools():
            _count_proposal(token, caller.customer)
    except Refusal as refusal:
        caller = replace(caller, objection=refusal)

    tool_call = ToolCall("mcp", name, json.dumps(arguments, ensure_ascii=False))
    pass_gate = partial(gate.call_tool, caller, tool_call, origin=lambda _call: {"mcp_token": token.pk})
    if gate.only_reads(caller, tool_call):  # It may ask the shop, so no transaction is held.
        return pass_gate()
    with transaction.atomic():
        result = pass_gate()
        if result.is_error:
            return result
        return replace(result, content=result.content | _deliver(caller, result.content["request_id"]))


def _customer_at(email: object) -> Customer:
    if not (isinstance(email, str) and 0 < len(email) <= EMAIL_CHARACTERS):
        cause = f"{EMAIL_ARGUMENT} must be an e-mail address of {EMAIL_CHARACTERS} characters at most"
        raise Refusal("invalid_arguments", f"Correct the arguments and call again: {cause}.")
    address = stored_email(storable(email))
    if customer := Customer.objects.filter(email=address, trial_of=None).first():
        return customer
    raise Refusal("customer_not_found", "No customer has this e-mail address.", customer_email=address)


def _count_proposal(token: AccessToken, customer: Customer) -> None:
    try:
        limits.count_token_proposal(token.pk, customer.pk)
    except limits.LimitReached as error:
        raise Refusal("too_many_proposals", str(error)) from None


def _deliver(caller: Caller, request_id: str) -> Json:
    """The caller never gets the mail's link, which would let it confirm."""
    request = Request.objects.get(pk=request_id)
    told: Json = {"next": _NEXT_STEP[Request.State(request.state)]}
    if request.state == Request.State.PROPOSED:
        mail = None if request.conversation_id else gate.send_card(request, actor=caller.actor)
        told |= {"mail_queued": bool(mail), "expires_at": request.expires_at.isoformat(timespec="seconds")}
    return told
