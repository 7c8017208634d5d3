import smtplib
import ssl
from contextlib import closing
from datetime import timedelta
from email.headerregistry import Address
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import connection, transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from assistant import audit
from assistant.customers.mail.letters import letter_for
from assistant.customers.mail.paper import Letter
from assistant.customers.presentation.promises import shop_name
from assistant.models import Event, Mail, Rules
from assistant.plumbing import jobs
from assistant.plumbing.outbox import SEND, can_send_mail
from orders.actors import SYSTEM
from orders.characters import storable
from orders.mailboxes import can_be_mailed, mailbox

WAIT_FOR_A_SERVER = timedelta(minutes=10)


@jobs.job(SEND, most_attempts=80)  # About three days, to outlast a weekend.
def send(mail_id: str) -> timedelta | None:
    mail = Mail.objects.filter(pk=mail_id, sent_at=None).first()
    if mail is None:
        return None
    if not can_send_mail():
        return WAIT_FOR_A_SERVER
    rules = Rules.current()
    with translation.override(mail.language):
        letter = letter_for(mail, rules)
        if letter is None:
            mail.delete()
            return None
        message = _message(mail, letter, rules)
    connection.close()
    _deliver(message)
    with transaction.atomic():
        Mail.objects.filter(pk=mail.pk).update(sent_at=timezone.now())
        about = {"conversation": mail.conversation_id, "request": mail.request_id}
        data = {"kind": mail.kind, "voucher": mail.voucher_id}
        data |= {name: str(row_id) for name, row_id in about.items() if row_id}
        audit.record(_chain(mail), Event.MAIL_SENT, actor=SYSTEM, customer_id=mail.customer_id, data=data)
    return None


def sender() -> str:
    """Most servers accept only their own account as the sender."""
    account = settings.EMAIL_HOST_USER if "@" in settings.EMAIL_HOST_USER else ""
    return (
        settings.MAIL_FROM or account or f"no-reply@{urlsplit(settings.PUBLIC_URL).hostname or 'localhost'}"
    )


def _message(mail: Mail, letter: Letter, rules: Rules) -> EmailMessage:
    if not can_be_mailed(mail.recipient):
        raise jobs.GiveUp(_("No mail can be sent to this address."))
    name = " ".join(storable(shop_name(rules)).split())
    is_for_staff = mail.kind == Mail.Kind.WORK
    reply_to = "" if is_for_staff or not can_be_mailed(rules.team_email) else rules.team_email
    footer = "" if is_for_staff or reply_to else _("Replies to this mail are not read.")
    user, _at, domain = _in_ascii(sender()).rpartition("@")
    message = EmailMessage(
        " ".join(letter.subject.split()),
        "\n\n".join(filter(None, [_("Hello,"), *letter.paragraphs, name, footer])) + "\n",
        str(Address(name, user, domain)),
        [_in_ascii(mail.recipient)],
        reply_to=[_in_ascii(reply_to)] if reply_to else [],
        headers={
            # The same id on a retry lets a mailbox drop the copy, if the first did arrive.
            "Message-ID": f"<{mail.pk}@comptoir.invalid>",
            "Auto-Submitted": "auto-generated",
            "Content-Language": mail.language,
        },
    )
    if letter.pdf:
        message.attach(*letter.pdf, "application/pdf")
    return message


def _in_ascii(email: str) -> str:
    """Django would send mail for straße.de to strasse.de, which is someone else's."""
    return email if email.isascii() else mailbox(email)


def _deliver(message: EmailMessage) -> None:
    try:
        with closing(message.get_connection()):  # Django leaves open one that failed to start TLS.
            message.send()
    except smtplib.SMTPRecipientsRefused as error:
        code = max(code for code, _text in error.recipients.values())
        failure = jobs.GiveUp if code >= 500 else jobs.TryAgain
        raise failure(_("The mail server refused the recipient (%(code)s).") % {"code": code}) from None
    except smtplib.SMTPAuthenticationError:
        raise jobs.TryAgain(_("The mail server refused the user or password in EMAIL_URL.")) from None
    except smtplib.SMTPSenderRefused as error:
        text = _("The mail server refused the sender %(sender)s (%(code)s). Check COMPTOIR_MAIL_FROM.")
        raise jobs.TryAgain(text % {"sender": sender(), "code": error.smtp_code}) from None
    except ssl.SSLCertVerificationError as error:
        text = _("The certificate of the mail server in EMAIL_URL is refused (%(cause)s).")
        raise jobs.TryAgain(text % {"cause": error.verify_message}) from None
    except smtplib.SMTPNotSupportedError as error:
        text = _("The mail server lacks what EMAIL_URL asks for (%(cause)s).")
        raise jobs.TryAgain(text % {"cause": error}) from None
    except OSError as error:
        text = _("The mail server in EMAIL_URL did not take the mail (%(cause)s).")
        raise jobs.TryAgain(text % {"cause": getattr(error, "smtp_code", type(error).__name__)}) from None
    except ValueError:
        raise jobs.GiveUp(_("No mail can be sent to this address.")) from None


def _chain(mail: Mail) -> str:
    if mail.withdrawal_id:
        return f"withdrawal:{mail.withdrawal_id}"
    return audit.customer_chain(mail.customer_id) if mail.customer_id else audit.SHOP_CHAIN
