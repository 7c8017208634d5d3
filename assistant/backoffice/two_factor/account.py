"""The page on which staff look after their own two-factor login. Each change needs proof again."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables

from assistant.backoffice.two_factor import actions as two_factor
from assistant.backoffice.two_factor import sessions
from assistant.backoffice.two_factor.forms import FirstCodeForm, ProofForm
from assistant.backoffice.two_factor.pages import key_page, page
from assistant.models import Rules, SecondFactor


@sensitive_post_parameters()
@sensitive_variables()
def own_page(request: HttpRequest) -> HttpResponse:
    staff = request.user
    assert isinstance(staff, User), "The admin lets in signed-in staff only."
    if "cancel" in request.POST:
        sessions.withdraw_new_key(request)
        return redirect(request.path)
    if "password" not in request.POST and (key := sessions.offered_key(request, staff)):
        return _take_new_key(request, staff, key)
    factor, is_required = SecondFactor.of(staff), Rules.current().requires_two_factor
    if "first_code" in request.POST:
        messages.warning(request, _("That took too long, or your account has changed. Please start again."))
        return redirect(request.path)
    if is_required and request.POST.get("change") == "turn_off":
        messages.error(request, _("This shop requires two-factor login, so you cannot turn it off."))
        return redirect(request.path)
    form = ProofForm(request, staff)
    if form.is_valid():
        try:
            return _change(request, staff, request.POST.get("change", "") if factor.is_on else "new_key")
        except two_factor.CodeRefused as refusal:
            form.add_error(None, str(refusal))
    return page(
        request,
        "on" if factor.is_on else "off",
        status=form.status,
        form=form,
        factor=factor,
        is_required=is_required,
        is_unreadable=two_factor.has_unreadable_key(factor),
    )


def _change(request: HttpRequest, staff: User, wanted: str) -> HttpResponse:
    if wanted == "renew":
        return _show_once(request, two_factor.renew_recovery_codes(staff), replaces_earlier=True)
    if wanted == "turn_off":
        two_factor.turn_off(staff)
        _stay_signed_in(request, staff)
        messages.success(request, _("Two-factor login is off. You can remove Comptoir from your app."))
    else:
        sessions.offer_new_key(request, staff)
    return redirect(request.path)


def _take_new_key(request: HttpRequest, staff: User, key: str) -> HttpResponse:
    form, was_on = FirstCodeForm(request, staff, key), SecondFactor.of(staff).is_on
    if not form.is_valid():
        return key_page(request, staff, key, form)
    _stay_signed_in(request, staff)
    return _show_once(request, form.recovery_codes, replaces_earlier=was_on)


def _stay_signed_in(request: HttpRequest, staff: User) -> None:
    request.session.cycle_key()  # A copy of this session's cookie is another session, and ends too.
    sessions.keep_signed_in(request, staff)


def _show_once(request: HttpRequest, codes: list[str], *, replaces_earlier: bool) -> HttpResponse:
    """No redirect, which would need the codes stored somewhere."""
    return page(
        request, "recovery_codes", codes=codes, replaces_earlier=replaces_earlier, destination=request.path
    )
