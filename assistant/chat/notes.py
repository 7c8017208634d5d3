"""Customers see, correct and delete what is remembered about them, or turn memory off."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from assistant.chat.pages import for_customer, menu_context, problem
from assistant.conversations.notes import undo_note
from assistant.customers.identity.visitors import visitor_of
from assistant.knowledge.memory import notes
from assistant.knowledge.memory.switch import is_memory_off, switch_memory
from assistant.plumbing.typed_text import InvalidText, checked_text
from orders.models import Customer


@require_GET
@for_customer
def page(request: HttpRequest, customer: Customer) -> HttpResponse:
    return _render(request, customer, {"done": request.GET.get("done")})


@require_POST
@for_customer
def change(request: HttpRequest, customer: Customer, note_id: int) -> HttpResponse:
    typed, is_deletion = request.POST.get("text", ""), "delete" in request.POST
    try:
        if is_deletion:
            notes.delete_note(customer, note_id, actor=customer.actor)
        else:
            text = checked_text(typed, notes.MAX_NOTE_CHARACTERS)
            notes.correct_note(customer, note_id, text, actor=customer.actor)
    except notes.NoteNotFound:
        if not notes.was_theirs(customer, note_id):
            raise Http404 from None
        if is_deletion:  # A second tap, or a page that was opened earlier.
            return _done("deleted")
        return _render(request, customer, {"done": "deleted", "unsaved": typed}, status=409)
    except (InvalidText, notes.SensitiveNote) as fault:
        refusal = _("A note cannot hold a card number, bank details, a password or a medical condition.")
        error = refusal if isinstance(fault, notes.SensitiveNote) else fault
        return _render(request, customer, {"faulty_id": note_id, "typed": typed, "error": error}, status=422)
    return _done("deleted" if is_deletion else "saved")


@require_POST
@for_customer
def switch(request: HttpRequest, customer: Customer) -> HttpResponse:
    wanted = request.POST.get("memory")
    if wanted not in ("on", "off"):
        return HttpResponse(status=400)
    switch_memory(customer, is_on=wanted == "on", actor=customer.actor)
    return redirect("chat:notes")


@require_POST
@for_customer
def delete_all(request: HttpRequest, customer: Customer) -> HttpResponse:
    notes.delete_all_notes(customer, actor=customer.actor)
    return _done("all_deleted")


@require_POST
@for_customer
def undo(request: HttpRequest, customer: Customer, conversation_id: UUID, position: int) -> HttpResponse:
    conversation = get_object_or_404(customer.conversations, pk=conversation_id)
    try:
        undo_note(conversation, position, actor=customer.actor)
    except notes.NoteNotFound:
        message = _("This note has since been changed or deleted. See “What we remember”, in the menu.")
        return problem(message, 409)
    except notes.TooManyNotes:
        message = _("There is no room for this note. Delete another under “What we remember”, in the menu.")
        return problem(message, 409)
    return HttpResponse(status=204)


def _done(what: str) -> HttpResponse:
    return redirect(reverse("chat:notes", query={"done": what}))


def _render(
    request: HttpRequest, customer: Customer, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    context["notes"] = notes.notes_of(customer).select_related("source__payload")
    context["is_memory_off"] = is_memory_off(customer)
    menu = menu_context(visitor) if (visitor := visitor_of(request)) else {}
    return render(request, "chat/notes.html", menu | context, status=status)
