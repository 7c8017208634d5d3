from typing import Any

from django.conf import settings
from django.core import checks

LEAST_SECRET_CHARACTERS = 16


@checks.register(checks.Tags.security, deploy=True)
def check_secrets(**_: Any) -> list[checks.CheckMessage]:
    secrets = {"COMPTOIR_SHOP_SECRET": settings.SHOP_SECRET, "COMPTOIR_AUDIT_KEY": settings.AUDIT_KEY}
    return [
        checks.Warning(f"{name} is short enough to guess.", hint="openssl rand -hex 32", id="comptoir.W001")
        for name, secret in secrets.items()
        if len(secret) < LEAST_SECRET_CHARACTERS
    ]
