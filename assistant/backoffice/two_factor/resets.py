"""An administrator resets a colleague's two-factor login."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from assistant.backoffice.pages import actor_of, staff_of
from assistant.backoffice.two_factor import actions as two_factor
from assistant.backoffice.two_factor.pages import page
from assistant.models import SecondFactor


def reset_page(request: HttpRequest, user_id: int) -> HttpResponse:
    if not staff_of(request).is_superuser:
        raise PermissionDenied
    colleague = get_object_or_404(User, pk=user_id)
    if colleague == request.user:  # One's own needs proof.
        return redirect("admin:two_factor")
    if request.method != "POST":
        return page(request, "reset", colleague=colleague, factor=SecondFactor.of(colleague))
    if two_factor.reset(colleague, actor=actor_of(request)):
        messages.success(request, _("Two-factor login is reset for %(name)s.") % {"name": colleague})
    return redirect("admin:auth_user_changelist")
