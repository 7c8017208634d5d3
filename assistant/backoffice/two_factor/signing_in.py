"""The password, then the second step: a code, or setting up where the shop requires it."""

from typing import Any

from django.contrib import auth, messages
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables

from assistant.backoffice.two_factor import sessions
from assistant.backoffice.two_factor.actions import has_unreadable_key, is_recovery_code
from assistant.backoffice.two_factor.forms import FirstCodeForm, ProofForm
from assistant.backoffice.two_factor.pages import key_page, page
from assistant.models import Rules, SecondFactor
from assistant.plumbing import limits


class PasswordStep(LoginView):
    form_class = AdminAuthenticationForm
    template_name = "admin/login.html"
    next_page = "admin:index"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.user.is_authenticated:
            return redirect("admin:index")
        if sessions.who_is_halfway(request):
            return _go_to("admin:second_step", request)
        return super().get(request, *args, **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        limits.count_login(*self._attempt())
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        limits.forgive_login(*self._attempt())
        staff = form.get_user()
        is_on = SecondFactor.of(staff).is_on
        if not (is_on or Rules.current().requires_two_factor):
            return super().form_valid(form)
        self.request.session.flush()
        sessions.hold_halfway(self.request, staff)
        if not is_on:
            sessions.offer_new_key(self.request, staff)
        return _go_to("admin:second_step", self.request)

    def _attempt(self) -> tuple[str, str]:
        return self.request.POST.get("username", ""), self.request.META.get("REMOTE_ADDR", "")


@sensitive_post_parameters()
@sensitive_variables()
@never_cache
def second_step(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect(_destination(request))
    staff = sessions.who_is_halfway(request)
    if staff is None or "cancel" in request.POST:
        request.session.flush()
        if request.method == "POST" and "cancel" not in request.POST:
            messages.warning(
                request, _("That took too long, or your account has changed. Please start again.")
            )
        return _go_to("admin:login", request)
    return _ask_for_code(request, staff) if SecondFactor.of(staff).is_on else _set_up(request, staff)


def _ask_for_code(request: HttpRequest, staff: User) -> HttpResponse:
    form = ProofForm(request, staff, is_signing_in=True)
    if not form.is_valid():
        return page(request, "code", staff=staff, form=form, status=form.status)
    auth.login(request, staff)
    factor = SecondFactor.of(staff)
    if has_unreadable_key(factor):
        messages.warning(request, _("Your app's codes no longer work. Please set it up again."))
        sessions.offer_new_key(request, staff)
        return redirect("admin:two_factor")
    if is_recovery_code(form.cleaned_data["code"]):
        left = factor.recovery_codes.count()
        news = ngettext(
            "You have %(count)s recovery code left. Get new ones under “Two-factor login”.",
            "You have %(count)s recovery codes left. Get new ones under “Two-factor login”.",
            left,
        )
        messages.warning(request, news % {"count": left})
    return redirect(_destination(request))


def _set_up(request: HttpRequest, staff: User) -> HttpResponse:
    key = sessions.offered_key(request, staff)
    if not key:  # The session was open before the shop required it, and may have been left unattended.
        proof = ProofForm(request, staff)
        if not proof.is_valid():
            return page(request, "off", staff=staff, form=proof, status=proof.status)
        sessions.offer_new_key(request, staff)
        sessions.hold_halfway(request, staff)
        return _go_to("admin:second_step", request)
    form = FirstCodeForm(request, staff, key)
    if not form.is_valid():
        return key_page(request, staff, key, form)
    auth.login(request, staff)
    return page(request, "recovery_codes", codes=form.recovery_codes, destination=_destination(request))


def _go_to(route: str, request: HttpRequest) -> HttpResponse:
    return redirect(reverse(route, query={"next": _destination(request)}))


def _destination(request: HttpRequest) -> str:
    wanted = request.POST.get("next") or request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return wanted if is_ours else reverse("admin:index")
