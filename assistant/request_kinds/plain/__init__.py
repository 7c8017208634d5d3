"""The kind of every tool that has none of its own: a shop's, a server's, or one that has since gone."""

from django.utils.translation import gettext_lazy as _

from assistant.customers.presentation.cards import title_of
from assistant.models import Request
from assistant.tools import find_tool
from assistant.tools.argument_rows import argument_rows
from assistant.tools.declaration import in_words
from assistant.tools.kinds import KINDS, PLAIN, RequestKind, kind_tools
from orders.numbers import bare_number


class Plain(RequestKind):
    """Nothing is known of what it does, so it shows all its arguments, and none is taken for a price."""

    obstacle = _("Its tool has been switched off, changed or removed, so it cannot be run.")
    is_always_mailed = False
    has_dashboard_line = False

    def replaces(self, request: Request, card: Request) -> bool:
        """A second call for one order corrects the first."""
        return card.tool == request.tool and _order_named(card) == _order_named(request) != ""

    def title_of(self, request: Request) -> str:
        return in_words(request.tool) if request.tool in kind_tools() else title_of(request.tool)

    def details(self, request: Request) -> list[tuple[str, str]]:
        tool = None if request.tool in kind_tools() else find_tool(request.tool)
        return argument_rows(request.arguments, tool)

    def grants(self, request: Request) -> None:
        return None

    def erase(self, request: Request) -> None:
        if not request.is_open:  # Even its keys may hold anything.
            request.arguments, request.calculation = {}, {}


def _order_named(request: Request) -> str:
    return bare_number(str(request.arguments.get("order_number") or "").strip())


KINDS[PLAIN] = Plain()
