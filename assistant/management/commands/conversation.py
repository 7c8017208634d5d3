import json
import re
from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from django.core.management import BaseCommand, CommandError
from django.utils.translation import gettext as _

from assistant import audit
from assistant.customers.rights import free_pages
from assistant.customers.rights.conversations import erase_with_copies
from assistant.customers.rights.likely_mentions import WRITTEN_BY_PEOPLE, written_in
from assistant.models import Conversation, Event
from orders.actors import SYSTEM

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # A terminal would obey them.


class Command(BaseCommand):
    help = "Print one conversation, or erase it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        showing = actions.add_parser("show", help="print its messages and internal notes")
        erasing = actions.add_parser("erase", help="erase all but the amounts; this cannot be undone")
        erasing.add_argument("--yes", action="store_true", help="without it, nothing is erased")
        for action in (showing, erasing):
            action.add_argument("id", metavar="ID", type=UUID)
            action.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: Any, action: str, as_json: bool, **options: Any) -> None:
        conversation = Conversation.objects.filter(pk=options["id"]).first()
        if conversation is None:
            raise CommandError(_("No conversation has this id."))
        if action == "show":
            self._show(conversation, as_json=as_json)
            return
        if not options["yes"]:
            raise CommandError(_("Nothing was erased. Add --yes to erase this conversation for good."))
        erase_with_copies(conversation, actor=SYSTEM)
        if not free_pages.clear_files(rewrite=True):
            raise CommandError(str(free_pages.CONVERSATION_NOT_CLEARED))
        self.stdout.write(json.dumps({"erased": True}) if as_json else _("The conversation is erased."))

    def _show(self, conversation: Conversation, *, as_json: bool) -> None:
        read = {"conversation": str(conversation.pk), "page": "command"}
        audit.record(
            audit.SHOP_CHAIN,
            Event.TRANSCRIPT_VIEWED,
            actor=SYSTEM,
            customer_id=conversation.customer_id,
            data=read,
        )
        said = [
            {
                "at": each.at.isoformat(timespec="seconds"),
                "event": each.event,
                "text": written_in(each.content),
            }
            for each in conversation.entries.filter(event__in=(*WRITTEN_BY_PEOPLE, Event.MODEL_REPLIED))
            if each.text
        ]
        if as_json:
            self.stdout.write(json.dumps({"messages": said}))
            return
        for each in said:
            text = _CONTROLS.sub(" ", each["text"]).replace("\n", "\n  ")
            self.stdout.write(f"{each['at']} {each['event']}\n  {text}")
