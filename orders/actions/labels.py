"""The label that staff attach to a voucher: a link, or a file. It bears the customer's address."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from orders.actions.settlements import has_moved_on, lock_voucher
from orders.actions.vouchers import announce_voucher
from orders.actors import Actor
from orders.models import LabelFile, Voucher


@transaction.atomic
def attach_label(
    voucher: Voucher, *, url: str = "", ending: str = "", data: bytes = b"", actor: Actor
) -> Voucher:
    """Give a link, or a checked file and its ending. It takes the place of any earlier label."""
    voucher = lock_voucher(voucher)
    if not voucher.awaits_parcel or voucher.customer.erased_at:
        raise has_moved_on()
    files = LabelFile.objects.filter(voucher=voucher)
    if voucher.label_url == url and (url or files.filter(data=data).exists()):
        return voucher
    files.delete()
    if data:
        LabelFile.objects.create(voucher=voucher, data=data)
    voucher.label_url, voucher.label_ending, voucher.labelled_at = url, ending, timezone.now()
    voucher.save()
    announce_voucher("voucher.label_attached", voucher, actor=actor)
    return voucher


@transaction.atomic
def remove_label(voucher: Voucher, *, actor: Actor) -> None:
    voucher = lock_voucher(voucher)
    if not (voucher.has_label and voucher.awaits_parcel):
        raise has_moved_on()
    LabelFile.objects.filter(voucher=voucher).delete()
    voucher.label_url = voucher.label_ending = ""
    voucher.save()
    announce_voucher("voucher.label_removed", voucher, actor=actor)


def delete_labels(vouchers: QuerySet[Voucher]) -> None:
    """Under their customer's lock. Nobody is told."""
    LabelFile.objects.filter(voucher__in=vouchers).delete()
    vouchers.update(label_url="", label_ending="", labelled_at=None)
