"""The kind of every tool that has none of its own: a shop's, a server's, or one that has since gone."""

from django.utils.translation import gettext_lazy as _

from assistant.customers.presentation.cards import title_of
from assistant.models import Request
from assistant.tools import find_tool
from assistant.tools.argument_rows import argument_rows
from assistant.tools.declaration import in_words
from assistant.tools.kinds import KINDS, PLAIN, RequestKind, kind_tools


class Plain(RequestKind):
    """Nothing is known of what it does, so it shows all its arguments, and nothing is read into them."""

    obstacle = _("Its tool has been switched off, changed or removed, so it cannot be run.")
    is_always_mailed = False
    has_dashboard_line = False

    def title_of(self, request: Request) -> str:
        return in_words(request.tool) if request.tool in kind_tools() else title_of(request.tool)

    def details(self, request: Request) -> list[tuple[str, str]]:
        tool = None if request.tool in kind_tools() else find_tool(request.tool)
        return argument_rows(request.arguments, tool)

    def cancels(self, request: Request) -> bool | None:
        return super().cancels(request) or None  # It may be called void_order.

    def grants(self, request: Request) -> None:
        return None

    def erase(self, request: Request) -> None:
        if not request.is_open:  # Even its keys may hold anything.
            request.arguments, request.calculation = {}, {}


KINDS[PLAIN] = Plain()
