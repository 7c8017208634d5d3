from collections.abc import Collection

from django.utils.translation import gettext as _

from orders.models import Write

_SCOPES = {
    Write.CANCEL: ["write_orders"],
    Write.ADDRESS: ["write_orders"],
    Write.SWAP: ["write_orders", "write_order_edits", "read_products"],
    Write.REPLACEMENT: ["write_orders", "read_products"],
    Write.REFUND: ["write_orders"],
}


def missing_scopes(switches: Collection[Write], granted: Collection[str]) -> list[str]:
    message = _("“%(write)s” needs these scopes, which the app lacks: %(scopes)s.")
    return [
        message % {"write": switch.label, "scopes": ", ".join(missing)}
        for switch, scopes in _SCOPES.items()
        if switch in switches and (missing := [scope for scope in scopes if scope not in granted])
    ]
