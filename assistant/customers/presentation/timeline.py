"""The part of a conversation's log that its customer sees: messages, notices and cards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.utils.translation import gettext as _

from assistant import Json
from assistant.conversations.taking_back import standing, taken_back_in
from assistant.customers.presentation.cards import RequestCard, starters_on, with_card_rows
from assistant.customers.presentation.checklists import Checklist, changed_checklists, checklists_of
from assistant.customers.presentation.notes import Undo, changed_undos, undos_in
from assistant.customers.presentation.notices import notice_for, repeats_its_card
from assistant.customers.presentation.products import ProductCard, product_cards_in
from assistant.models import CARD_EVENTS, Conversation, Entry, Event, Request
from assistant.tools import find_tool
from assistant.tools.editors import Editor, Page
from assistant.tools.kinds import KINDS, kind_tools
from orders.models import Order

_ROLES: dict[str, str] = {
    Event.MESSAGE_RECEIVED: "customer",
    Event.MODEL_REPLIED: "assistant",
    Event.STAFF_REPLIED: "staff",
}
_PARTS: dict[str, str] = {
    Event.FILE_ATTACHED: "customers/attachment.html",
    Event.FILE_SENT: "customers/sent_file.html",
    Event.SKILL_LOADED: "customers/skill.html",
    Event.STAFF_NOTED: "customers/staff_note.html",
}
_FOR_STAFF_ONLY = {Event.STAFF_NOTED}


@dataclass(frozen=True)
class Said:
    role: str
    text: str
    at: datetime
    choices: Sequence[str] = ()
    is_markdown: bool = False
    client_id: str = ""
    sources: Sequence[Json] = ()  # The title and address of each help article that it rests on.
    actor_id: int | None = None
    picker: Editor | None = None  # The reply asks for it to be filled in.
    links: Sequence[str] = ()  # The addresses in it that may be clicked.


@dataclass(frozen=True)
class Item:
    """One of the first six is set."""

    said: Said | None = None
    order: Order | None = None
    card: RequestCard | None = None
    checklist: Checklist | None = None
    product: ProductCard | None = None
    entry: Entry | None = None  # Drawn by the template that `_PARTS` names for its event.
    undo: Undo | None = None  # Beside the notice of a saved or deleted note.
    starters: Sequence[Editor] = ()  # Folded away on an order's card.
    position: int = 0  # Of its entry, where the page needs ids of its own.
    taken_back: Entry | None = None  # The entry that took it back. Only staff are shown such an item.
    author: str = ""  # Which member of staff. Only the admin fills it in.

    @property
    def template(self) -> str:
        return _PARTS[self.entry.event] if self.entry else ""


def said_in(entry: Entry, picker: Editor | None = None) -> Said | None:
    if entry.event not in _ROLES:
        notice = notice_for(entry)
        return Said("notice", notice, entry.at) if notice else None
    if not entry.text:
        return None
    return Said(
        _ROLES[entry.event],
        entry.text,
        entry.at,
        choices=entry.content.get("choices", ()),
        is_markdown=entry.data.get("markdown", False),
        client_id=entry.content.get("client_id", ""),
        sources=entry.content.get("sources", ()),
        actor_id=entry.actor_id,
        picker=picker,
        links=entry.content.get("links", ()),
    )


def cards_in(page: Page) -> list[RequestCard]:
    """A card for each request that the entries mention, oldest first."""
    ids = list(dict.fromkeys(entry.request_id for entry in page.entries if entry.request_id))
    requests = with_card_rows(Request.objects.filter(has_card=True)).in_bulk(ids)
    return [RequestCard(requests[request_id], page) for request_id in ids if request_id in requests]


def pickers_in(conversation: Conversation, page: Page) -> dict[int, Editor]:
    """By the position of the reply that asks for each."""
    asked = (KINDS[name].starters_asked(conversation, page) for name in kind_tools())
    return {position: picker for each in asked for position, picker in each.items()}


class Timeline:
    """What came after a position. Read the conversation first: then "idle" means that the answer is here."""

    def __init__(self, conversation: Conversation, after: int = 0, *, is_for_staff: bool = False) -> None:
        self.conversation = conversation
        self._hidden = set() if is_for_staff else _FOR_STAFF_ONLY
        self._after, entries = after, list(conversation.entries.filter(position__gt=after))
        self._taken_back = taken_back_in(entries)
        self.entries = entries if is_for_staff else standing(entries)
        self.position = self.entries[-1].position if self.entries else after
        self._page = Page(self.entries)
        cards = {card.request.pk: card for card in cards_in(self._page)}
        self._cards = {card.request.place: card for card in cards.values()}  # Each as it was last corrected.
        # A card that is shown again moves down, so that each is on the page once. A corrected one stays.
        self._places = {
            cards[entry.request_id].request.place: entry.position
            for entry in self.entries
            if entry.request_id and entry.event in CARD_EVENTS and entry.data.get("cause") != "corrected"
        }

    def items(self) -> list[Item]:
        order_ids = {entry.data.get("order") for entry in self.entries if entry.event == Event.TOOL_CALLED}
        own_orders = Order.objects.filter(customer=self.conversation.customer_id)
        orders = own_orders.prefetch_related("lines", "shipments", "vouchers").in_bulk(order_ids - {None})
        items, undos = [], undos_in(self.conversation, self.entries)
        plans = [entry for entry in self.entries if entry.event == Event.PLAN_MADE]
        checklists = {each.position: each for each in checklists_of(self.conversation, plans)}
        cards = {position: self._cards[place] for place, position in self._places.items()}
        asked, products = pickers_in(self.conversation, self._page), product_cards_in(self.entries)
        starters = {order: starters_on(order, self._page) for order in orders.values()}
        for entry in self.entries:
            if entry.position in checklists:
                items.append(Item(checklist=checklists[entry.position]))
            elif entry.event == Event.TOOL_CALLED and entry.data.get("order") in orders and not entry.task:
                order = orders[entry.data["order"]]
                items.append(Item(order=order, starters=starters[order], position=entry.position))
            elif entry.position in products:
                items += [Item(product=card) for card in products[entry.position]]
            elif entry.position in cards:
                items.append(Item(card=cards[entry.position]))
            elif entry.event in _PARTS and entry.event not in self._hidden:
                items.append(Item(entry=entry, position=entry.position))
            elif remark := self.remark_on(entry):
                items.append(Item(said=Said("notice", remark, entry.at), position=entry.position))
            elif not repeats_its_card(entry) and (said := said_in(entry, asked.get(entry.position))):
                items.append(Item(said=said, undo=undos.get(entry.position), position=entry.position))
        return [replace(item, taken_back=self._taken_back.get(item.position)) for item in items]

    def removed_positions(self) -> list[int]:
        """Of what staff have taken back since the page was drawn."""
        return [position for position in self._taken_back if position <= self._after]

    def remark_on(self, entry: Entry) -> str:
        """What this reader is told of an entry, in place of the customer's notice."""
        return ""

    def changed_cards(self) -> list[RequestCard]:
        """Those that stay where they were on the page, and must be drawn again."""
        return [card for place, card in self._cards.items() if place not in self._places]

    def changed_checklists(self) -> list[Checklist]:
        return changed_checklists(self.conversation, self.entries)

    def changed_undos(self) -> list[Undo]:
        return changed_undos(self.conversation, self.entries)

    @property
    def settled_position(self) -> int:
        """A draft that began before this position has been stored or has failed."""
        ends = (Event.MODEL_REPLIED, Event.MODEL_FAILED)
        return max((entry.position for entry in self.entries if entry.event in ends), default=0)

    def activity(self) -> str:
        """Which tool is at work. It shows until the next text does, since a tool takes only milliseconds."""
        turn_start = self.conversation.open_turn_position
        if turn_start:
            steps = self.conversation.entries.filter(position__gt=turn_start, event=Event.MODEL_REPLIED)
            for name in (steps.values_list("data", flat=True).last() or {}).get("tools", [])[-1:]:
                if tool := find_tool(name):
                    return str(tool.label)
        return _("Thinking")
