"""All that is known of some orders, in as many queries for ten as for one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db.models import Q

from assistant.backoffice.order_desk.actions import Action, staff_actions
from assistant.backoffice.withdrawals import state_in_words
from assistant.customers.presentation.attachments import AttachedFile, files_in
from assistant.models import Conversation, Entry, Event, Request, Rules, Withdrawal
from assistant.models.log_keys import DataText, data_is
from assistant.tools.editors import Page
from orders.connectors.platforms import order_url
from orders.mailboxes import spellings
from orders.models import Connection, Order, Voucher

MOST_FILES = 12  # Under one request. Its own page has them all.
_CHAIN = "conversation:"


@dataclass
class RequestRow:
    request: Request
    files: list[AttachedFile] = field(default_factory=list)


@dataclass
class OrderPanel:
    order: Order
    shop_url: str = ""
    requests: list[RequestRow] = field(default_factory=list)
    withdrawals: list[tuple[Withdrawal, str]] = field(default_factory=list)  # With where each stands.
    conversations: list[Conversation] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    impossible: dict[str, list[Action]] = field(default_factory=dict)  # By the reason.

    @property
    def vouchers(self) -> list[tuple[Voucher, list[AttachedFile]]]:
        files = {row.request.voucher_id: row.files for row in self.requests}
        return [(each, files.get(each.pk, [])) for each in self.order.vouchers.all()]

    @property
    def has_work(self) -> bool:
        return any(row.request.awaits_staff for row in self.requests)


def panels_of(orders: Sequence[Order], staff: User) -> list[OrderPanel]:
    """The orders are from `with_records`. What staff may not see is left out here, or by the template."""
    connections = Connection.objects.in_bulk({each.source for each in orders}, field_name="source")
    panels = {
        order.pk: OrderPanel(order, order_url(connections.get(order.source), order), _rows(order))
        for order in orders
    }
    if staff.has_perm("assistant.view_withdrawal"):
        _add_withdrawals(panels)
    if staff.has_perm("assistant.view_conversation") or staff.has_perm("assistant.view_request"):
        _add_conversations_and_files(panels)
    if staff.has_perm("assistant.decide_request"):
        _add_actions(panels)
    return list(panels.values())


def _rows(order: Order) -> list[RequestRow]:
    """A card that was corrected is listed once, as it is now."""
    return [RequestRow(each) for each in {each.place: each for each in order.requests.all()}.values()]


def _add_withdrawals(panels: dict[int, OrderPanel]) -> None:
    customers = {each.order.customer for each in panels.values()}
    emails = [email for each in customers if each for email in spellings(each.email)]
    found = Withdrawal.objects.filter(Q(order__in=list(panels)) | Q(order=None, email__in=emails))
    for withdrawal in found.select_related("request__voucher").order_by("stated_at"):
        for panel in panels.values():
            if withdrawal.is_about(panel.order):
                panel.withdrawals.append((withdrawal, state_in_words(withdrawal)))


def _add_conversations_and_files(panels: dict[int, OrderPanel]) -> None:
    customer_ids = {each.order.customer_id for each in panels.values()} - {None}
    mentions = Entry.objects.filter(data_is("order", *panels), customer__in=customer_ids)
    by_order, by_request = defaultdict(set), defaultdict(set)
    for order_id, request_id, chain in mentions.values_list(
        DataText("order"), "request_id", "chain"
    ).distinct():
        if chain.startswith(_CHAIN):
            by_order[int(order_id)].add(chain)
            by_request[request_id].add(chain)

    ids = {chain.removeprefix(_CHAIN) for chains in by_order.values() for chain in chains}
    is_about_them = Q(pk__in=ids) | Q(order__in=list(panels))
    conversations = list(Conversation.objects.filter(is_about_them).order_by("-active_at"))
    attached = Entry.objects.filter(chain__in=[_CHAIN + each for each in ids], event=Event.FILE_ATTACHED)
    entries = list(attached.exclude(actor_kind="staff").select_related("payload").order_by("-pk"))
    for order_id, panel in panels.items():
        panel.conversations = [
            each
            for each in conversations
            if each.order_id == order_id or each.chain_key in by_order[order_id]
        ]
        for row in panel.requests:
            if row.request.quantities and (row.request.voucher_id or row.request.awaits_staff):
                shown_in = by_request[row.request.pk]
                row.files = files_in(each for each in entries if each.chain_id in shown_in)[:MOST_FILES]


def _add_actions(panels: dict[int, OrderPanel]) -> None:
    page, rules, actions = Page(orders=list(panels)), Rules.current(), staff_actions().values()
    for panel in panels.values():
        for action in actions:
            if obstacle := action.obstacle(panel.order, page, rules):
                panel.impossible.setdefault(obstacle, []).append(action)
            else:
                panel.actions.append(action)
