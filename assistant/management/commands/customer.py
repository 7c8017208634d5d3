import json
import re
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.urls import reverse
from django.utils.translation import gettext as _

from assistant.customers.rights import free_pages
from assistant.customers.rights.erasure import erase_on_request
from assistant.customers.rights.export import Export
from assistant.customers.rights.holdings import Holdings
from assistant.customers.rights.likely_mentions import Mention, Search, left_after_erasure, likely_mentions
from orders.actions.erasure import erased_at_address
from orders.actors import SYSTEM
from orders.characters import storable


class Command(BaseCommand):
    help = "Export one customer's data as JSON, or erase it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        exporting = actions.add_parser("export", help="write one JSON value to standard output")
        erasing = actions.add_parser("erase", help="erase all but the amounts; this cannot be undone")
        erasing.add_argument("--yes", action="store_true", help="without it, nothing is erased")
        for action in (exporting, erasing):
            action.add_argument("email", metavar="EMAIL")
            action.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: Any, action: str, email: str, **options: Any) -> None:
        holdings = Holdings.at(storable(email))
        was_erased = erased_at_address(holdings.email).exists()
        if holdings.is_empty and not was_erased:
            raise CommandError(_("No customer has this address. Are their orders imported?"))
        if action == "erase":
            self._erase(holdings, is_confirmed=options["yes"], as_json=options["as_json"])
        elif holdings.is_empty:
            raise CommandError(_("This customer was erased, so there is nothing to export."))
        else:
            for piece in Export(holdings, SYSTEM).as_json():
                self.stdout.write(_as_ascii(piece), ending="")

    def _erase(self, holdings: Holdings, *, is_confirmed: bool, as_json: bool) -> None:
        still_open = {
            "requests": holdings.requests_to_cancel.count(),
            "withdrawals": holdings.waiting_withdrawals.count() + holdings.owed_requests.count(),
            "vouchers": holdings.unsettled_vouchers.count(),
        }
        if was_erased := holdings.is_empty:
            search = Search(left_after_erasure(erased_at_address(holdings.email)))
        else:
            search = likely_mentions(holdings)
        if not is_confirmed:
            warning = _(
                "Nothing was erased. Add --yes to erase this customer for good. Open requests to cancel: "
                "%(requests)s. Withdrawals still owed: %(withdrawals)s. "
                "Vouchers left to settle: %(vouchers)s."
            )
            raise CommandError("\n".join([warning % still_open, *_listed(search)]))
        if was_erased:
            told = _("This customer was already erased.")
        else:
            erase_on_request(holdings, actor=SYSTEM, mentions=search.mentions)
            told = _(
                "The customer is erased. Requests cancelled: %(requests)s. Withdrawals still owed: "
                "%(withdrawals)s. Vouchers left to settle: %(vouchers)s."
            )
        if not free_pages.clear_files(rewrite=True):
            raise CommandError(str(free_pages.NOT_CLEARED))
        mentions = [
            {"conversation": str(each.conversation.pk), "clues": each.clues, "url": _url(each)}
            for each in search.mentions
        ]
        result = {
            "erased": True,
            "open": still_open,
            "mentions": mentions,
            "unlisted_mentions": search.unlisted,
        }
        self.stdout.write(json.dumps(result) if as_json else "\n".join([told % still_open, *_listed(search)]))


def _listed(search: Search) -> Iterator[str]:
    if search.mentions:
        yield _(
            "These other conversations may mention them. Read each with “comptoir conversation show ID”, "
            "and erase it with “comptoir conversation erase ID --yes”."
        )
    for each in search.mentions:
        yield f"  {each.conversation.pk}  {_url(each)}  {each.why}".rstrip()
    if search.unlisted:
        yield _("Not listed: %(count)s more.") % {"count": search.unlisted}


def _url(mention: Mention) -> str:
    page = reverse("admin:assistant_conversation_change", args=[mention.conversation.pk])
    return settings.PUBLIC_URL + page


def _as_ascii(piece: str) -> str:
    """The same JSON, whatever the encoding of standard output."""
    return re.sub(r"[^\x00-\x7f]+", lambda found: json.dumps(found[0])[1:-1], piece)
