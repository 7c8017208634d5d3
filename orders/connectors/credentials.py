from collections import defaultdict

from django.utils.translation import gettext as _

from orders.connectors.errors import ShopError
from orders.encryption import UnreadableSecrets
from orders.models import Connection


def secrets_of(connection: Connection) -> defaultdict[str, str]:
    """One that was never entered is blank."""
    try:
        return defaultdict(str, connection.secrets)
    except UnreadableSecrets:
        raise ShopError(_("SECRET_KEY has changed. Enter this connection's secrets again.")) from None
