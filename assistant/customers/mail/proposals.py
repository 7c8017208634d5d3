"""The letter about a card that an outside application has sent."""

from django.utils.translation import gettext as _

from assistant.customers.mail.paper import Letter, way_back
from assistant.customers.mail.requests import summary_of
from assistant.customers.presentation.promises import day_and_time
from assistant.models import Mail, Request, Rules


def letter(mail: Mail, rules: Rules) -> Letter | None:
    """It holds nothing that the application wrote."""
    request = mail.request
    assert request
    if request.state != Request.State.PROPOSED:
        return None
    lead = _("This was prepared for you. Nothing happens unless you confirm it in the chat, by %(time)s.")
    return Letter(
        _("A proposal to confirm"),
        [
            lead % {"time": day_and_time(request.expires_at)},
            summary_of(request),
            way_back(mail.conversation, request.place) or _("To answer, open the chat on our site."),
        ],
    )
