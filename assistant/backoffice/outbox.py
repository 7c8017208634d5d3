"""Whether mail works: a test mail, and what has not gone out."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from assistant.backoffice.pages import SettingsAdmin, staff_of
from assistant.customers.mail.alerts import staff_with
from assistant.customers.mail.paper import can_link
from assistant.customers.mail.sending import sender
from assistant.models import Job, Mail, Rules
from assistant.plumbing.outbox import SEND, can_send_mail, queue_mail, send_again

LISTED_MAILS = 30


class TestMailForm(forms.Form):
    recipient = forms.EmailField(label=_("Send a test mail to"), max_length=254)


class OutboxAdmin(SettingsAdmin):
    def settings_view(self, request: HttpRequest) -> HttpResponse:
        if "again" in request.POST:
            send_again()
            return redirect(request.path)
        posted = request.POST if request.method == "POST" else None
        form = TestMailForm(posted, initial={"recipient": staff_of(request).email})
        recipient = form.is_valid() and form.cleaned_data["recipient"]
        if recipient and queue_mail(Mail.Kind.TEST, recipient, language=get_language()):
            messages.success(request, _("The test mail is in the outbox."))
            return redirect(request.path)
        unsent = list(Mail.objects.filter(sent_at=None).order_by("-queued_at")[:LISTED_MAILS])
        attempts = Job.objects.filter(kind=SEND, subject__in=[str(mail.pk) for mail in unsent])
        errors = dict(attempts.values_list("subject", "last_error"))
        return self.page(
            request,
            "backoffice/outbox.html",
            title=_("Outbox"),
            form=form,
            server=settings.EMAIL_URL and f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}",
            can_send=can_send_mail(),
            can_link=can_link(),
            sender=sender(),
            team=_team(),
            unsent=[(mail, errors.get(str(mail.pk), "")) for mail in unsent],
            sent=Mail.objects.exclude(sent_at=None).order_by("-sent_at")[:LISTED_MAILS],
        )


def _team() -> list[str]:
    """Who hears of new work."""
    if address := Rules.current().team_email:
        return [address]
    staff = staff_with("assistant.decide_request") | staff_with("assistant.reply_conversation")
    return sorted(set(staff.values()))
