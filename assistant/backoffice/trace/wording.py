"""The log's codes, in plain words."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from assistant.harness.assertions.check import Kind
from assistant.language.llm.types import Failure

DECISIONS = {
    "ran": pgettext_lazy("tool call", "Ran"),
    "proposed": pgettext_lazy("tool call", "Proposed"),
    "declined": pgettext_lazy("tool call", "Declined"),
}
OTHER_RULE = _("The tool itself said no. Its result says why.")
RULES = {
    "read": _("It only reads, so it runs at once."),
    "write": _("The settings let this change run at once."),
    "confirm": _("The customer must confirm it first."),
    "approve": _("The customer must confirm it, then staff must approve it."),
    "unknown_tool": _("No such tool was offered."),
    "not_allowed_here": _("This agent may not use this tool."),
    "not_signed_in": _("The customer is not signed in."),
    "invalid_arguments": _("The arguments do not fit the tool."),
    "tool_off": _("The shop has switched this tool off."),
    "tool_changed": _("The tool had changed since it was offered."),
    "tool_failed": _("The tool broke down."),
    "tool_error": _("The tool's server answered with an error."),
    "tool_unusable": _("The tool cannot be used as it is defined."),
    "too_many_calls": _("The turn had too few calls left."),
    "too_many_proposals": _("Too many requests have been proposed to this customer."),
    "repeated_call": _("The same call had already been made in this turn."),
    "superseded": _("The turn was interrupted."),
    "order_not_found": _("The customer has no order with this number."),
    "ambiguous_order": _("Several of the customer's orders fit this number."),
    "unknown_line": _("The order has no such line."),
    "more_than_bought": _("This is more than was bought."),
    "already_returned": _("These units already have a voucher."),
    "already_waiting": _("These units already wait for staff."),
    "memory_off": _("The customer has turned memory off."),
    "sensitive": _("A note may not hold bank details, passwords or medical conditions."),
    "not_from_customer": _("A note may hold only what the customer said."),
    "sentence_too_long": _("The customer's sentence is too long for a note."),
    "too_many_notes": _("The customer has as many notes as can be kept."),
    "note_not_found": _("The customer has no such note."),
    "unknown_skill": _("No such skill is on."),
    "unknown_step": _("A step of the plan names no tool that was offered."),
    "no_answer": _("No sub-agent gave an answer."),
}
REQUEST_CAUSES = RULES | {
    "replaced": _("A newer proposal took its place."),
    "too_old": _("It was not confirmed in time."),
    "price_changed": _("Its price had changed."),
    "trial": _("In a trial, nothing is sent outside."),
}
FAILURES = {
    Failure.PASSING: _("The provider was overloaded, or its answer broke off."),
    Failure.UNREACHABLE: _("The provider could not be reached in time."),
    Failure.UNUSABLE: _("The answer was empty, cut short or malformed."),
    Failure.OVERFLOW: _("The provider found the context too long."),
    Failure.KEY_REJECTED: _("The provider rejected the key."),
    Failure.NO_CREDIT: _("The provider's account had no credit left."),
    Failure.NOT_FOUND: _("The model or its address was not found."),
    Failure.REJECTED: _("The provider rejected the request."),
}
CAUSES_OF_FAULTS = {
    **RULES,
    **{failure.value: words for failure, words in FAILURES.items()},
    "unsupported_statement": _("A reply said something that no record shows."),
    "code_or_link_removed": _("An invented code or link was removed."),
    "step_limit": _("The assistant took too many steps."),
    "write_failed": _("A change in another system failed."),
    "outcome_unknown": _("A change in another system got no answer."),
}
FINDINGS = {
    Kind.GRANT: _("No record shows this grant"),
    Kind.AMOUNT: _("No record shows this amount"),
    Kind.DATE: _("No record shows this delivery date"),
    Kind.STOCK: _("No record shows this in stock"),
    Kind.TRANSFER: _("No transfer had been made"),
}
NOT_SENT = _("Nothing was sent to the model.")
