import ssl
from functools import cached_property

from django.conf import settings
from django.core.mail.backends.smtp import EmailBackend


class Backend(EmailBackend):
    """Django's, which checks the certificate and its name. It also trusts the authority in EMAIL_URL."""

    @cached_property
    def ssl_context(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        if settings.EMAIL_AUTHORITY:
            context.load_verify_locations(settings.EMAIL_AUTHORITY)
        return context
