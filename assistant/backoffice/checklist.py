"""The first-run checklist. Each step is ticked by what the records show, never by hand."""

from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import F
from django.utils.translation import gettext as _

from assistant.harness.model_choice import candidates
from assistant.harness.spending import model_scope
from assistant.models import Article, Conversation, Mail, Rules, Spending
from orders.models import Customer, Order


@dataclass(frozen=True)
class Step:
    title: str
    advice: str
    is_done: bool
    url_name: str
    is_needed: bool = False  # For a first return to go through.


@dataclass(frozen=True)
class Checklist:
    steps: list[Step]

    @property
    def done_count(self) -> int:
        return sum(step.is_done for step in self.steps)

    @property
    def is_pressing(self) -> bool:
        return not settings.DEMO and any(step.is_needed and not step.is_done for step in self.steps)


def checklist() -> Checklist:
    rules = Rules.current()
    real_conversations = Conversation.objects.filter(customer__trial_of=None).exclude(first_message=None)
    return Checklist(
        [
            Step(
                _("Shop"),
                _("Its name and return address, the approval threshold, and the deadlines."),
                bool(rules.shop_name and rules.return_address),
                "admin:assistant_rules_changelist",
                is_needed=True,
            ),
            _model_step(),
            Step(
                _("Orders"),
                _("Upload a Shopify or WooCommerce export, or a spreadsheet. Connect the shop later."),
                Order.objects.exists(),
                "admin:assistant_upload_changelist",
                is_needed=True,
            ),
            Step(
                _("Help"),
                _("Import or write the articles that the assistant answers from, such as delivery times."),
                Article.objects.filter(is_published=True).exists(),
                "admin:assistant_article_changelist",
            ),
            Step(
                _("Mail"),
                _("Customers get their vouchers and withdrawal receipts by mail. Send yourself a test."),
                bool(settings.EMAIL_URL) and Mail.objects.exclude(sent_at=None).exists(),
                "admin:assistant_mail_changelist",
            ),
            Step(
                _("Opening hours"),
                _("They set the delay that customers are promised. Until then: Monday to Friday, 9 to 5."),
                bool(rules.opening_hours),
                "admin:assistant_hours_changelist",
            ),
            Step(
                _("Colleagues"),
                _("Add those who will answer customers and approve returns, with the role Agent."),
                User.objects.filter(is_staff=True, is_active=True).count() > 1,
                "admin:auth_user_changelist",
            ),
            Step(
                _("Widget"),
                _("Allow your site, put the chat and the withdrawal page on it, and write a first message."),
                bool(rules.allowed_origins) and real_conversations.exists(),
                "your_site",
            ),
            Step(
                _("Try as a customer"),
                _("Chat on a copy of a real customer's orders. Nothing reaches them or your shop."),
                Customer.objects.exclude(trial_of=None).exists(),
                "trial",
                is_needed=True,
            ),
        ]
    )


def _model_step() -> Step:
    if settings.MODEL == "guided":
        advice = _("The built-in model answers, with no key. Set COMPTOIR_MODEL for a language model.")
        return Step(_("Model"), advice, True, "admin:assistant_spending_changelist")
    days = Spending.objects.filter(scope=model_scope(candidates()[0]))
    has_answered = days.filter(calls__gt=F("failures")).exists()
    advice = _("Check that %(model)s answers and calls tools.") % {"model": settings.MODEL}
    return Step(_("Model"), advice, has_answered, "admin:assistant_spending_changelist")
