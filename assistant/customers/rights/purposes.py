"""What an access request must also be told: why the data is kept, who receives it, and for how long."""

from django.conf import settings
from django.utils.translation import gettext as _

from assistant import Json
from assistant.customers.presentation.promises import shop_name
from assistant.customers.rights.periods import PERIODS
from assistant.models import Rules, ToolServer


def about_the_data(rules: Rules) -> Json:
    return {
        "shop": shop_name(rules),
        "contact": rules.team_email or None,
        "purposes": [
            _("Answering your questions about the shop and your orders."),
            _("Handling returns, withdrawals and refunds, and accounting for them."),
            _("Keeping a record of who decided what, to prevent and investigate abuse."),
        ],
        "sources": _("Your orders come from the shop. The rest comes from your use of this chat."),
        "recipients": _recipients(),
        "automated_decisions": _("A return can be granted automatically. Only a person can refuse one."),
        "retention": [
            {
                "data": period.name,
                "label": str(period.label),
                "days": period.days(rules),
                "duration": period.duration(rules),
            }
            for period in PERIODS
        ],
        "kept_after_erasure": _(
            "After an erasure, the numbers, dates, items and amounts of orders and returns stay in the "
            "accounts, without your name or address."
        ),
        "rights": _(
            "You can ask the shop to correct or erase your data, or object to its use, and you can complain "
            "to your data protection authority."
        ),
    }


def _recipients() -> list[str]:
    models = {settings.MODEL, settings.FALLBACK_MODEL} - {"", "guided"}
    uses_a_model = models or settings.EMBEDDER not in ("local", "off")
    uses_tools = settings.TOOL_MODULES or ToolServer.objects.filter(is_active=True).exists()
    recipients = [
        (_("The shop's staff, and the applications that they use."), True),
        (_("The service that runs the AI model, which reads your conversations."), uses_a_model),
        (_("The services that the assistant consults for you, such as a carrier."), uses_tools),
        (_("The service that sends the shop's mail."), settings.EMAIL_URL),
    ]
    return [text for text, applies in recipients if applies]
