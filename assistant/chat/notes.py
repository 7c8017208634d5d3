"""Customers see, correct and delete what is remembered about them."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from assistant.actions.texts import InvalidText, checked_text
from assistant.chat.pages import for_customer, render_page
from assistant.memory import notes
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
        raise Http404 from None
    except InvalidText as error:
        return _render(request, customer, {"faulty_id": note_id, "typed": typed, "error": error}, status=422)
    return redirect(reverse("chat:notes", query={"done": "deleted" if is_deletion else "saved"}))


def _render(
    request: HttpRequest, customer: Customer, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    context["notes"] = notes.notes_of(customer).select_related("source__payload")
    return render_page(request, customer, "chat/notes.html", context, status)
