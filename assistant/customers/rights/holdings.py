"""Which rows are one person's. The export, the erasure and its confirmation page all ask here."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q, QuerySet

from assistant import audit
from assistant.models import Attachment, Conversation, Entry, Mail, Note, Request, Withdrawal
from assistant.tools.kinds import kind_of
from orders.actions.bulk import among
from orders.actions.customers import stored_email
from orders.mailboxes import spellings
from orders.models import Customer, Order, Voucher
from orders.models.vouchers import VoucherQuerySet


@dataclass(frozen=True)
class Holdings:
    email: str
    customer: Customer | None  # None for someone who has only stated a withdrawal, or asked for a code.
    others: tuple[Customer, ...] = ()  # Stored apart, under another spelling of the address.

    @classmethod
    def of(cls, customer: Customer) -> "Holdings":
        emails = [each for each in spellings(customer.email) if each != customer.email]
        return cls(customer.email, customer, tuple(Customer.objects.filter(email__in=emails)))

    @classmethod
    def with_stand_ins(cls, customer: Customer) -> list["Holdings"]:
        """Theirs first, then those of the copies that staff made to try the chat."""
        return [cls(each.email, each) for each in (customer, *customer.trials.order_by("pk"))]

    @classmethod
    def at(cls, email: str) -> "Holdings":
        email = stored_email(email)
        customer = Customer.objects.filter(email=email, erased_at=None).first()
        return cls.of(customer) if customer else cls(email, None)

    @property
    def customers(self) -> list[Customer]:
        return [*self.others, self.customer] if self.customer else []

    @cached_property
    def emails(self) -> list[str]:
        """Each spelling of the address, but for one that belongs to a customer who is not held here."""
        emails = set(spellings(self.email))
        unclaimed = emails - {self.email, *(each.email for each in self.others)}
        of_others = Customer.objects.filter(email__in=unclaimed).values_list("email", flat=True)
        return sorted(emails - set(of_others))

    @property
    def is_empty(self) -> bool:
        return not (self.customer or self.withdrawals.exists() or self.mails.exists())

    @property
    def _theirs(self) -> Q:
        return Q(customer__in=self.customers)

    @property
    def orders(self) -> QuerySet[Order]:
        return Order.objects.filter(self._theirs)

    @property
    def vouchers(self) -> VoucherQuerySet:
        return Voucher.objects.filter(self._theirs)

    @property
    def requests(self) -> QuerySet[Request]:
        return Request.objects.filter(self._theirs)

    @cached_property
    def owed_requests(self) -> QuerySet[Request]:
        """Confirmed withdrawals that are not carried out yet. An erasure leaves them there."""
        is_waiting = Q(state=Request.State.AWAITING_APPROVAL) | Q(
            state=Request.State.UNDER_WAY, is_in_shop=True
        )
        waiting = self.requests.filter(is_waiting, customer__trial_of=None)
        return waiting.filter(pk__in=[each.pk for each in waiting if kind_of(each).is_withdrawal(each)])

    @property
    def requests_to_cancel(self) -> QuerySet[Request]:
        return self.requests.filter(state__in=Request.OPEN).exclude(pk__in=self.owed_requests.values("pk"))

    @property
    def conversations(self) -> QuerySet[Conversation]:
        return Conversation.objects.filter(self._theirs)

    @property
    def notes(self) -> QuerySet[Note]:
        return Note.objects.filter(self._theirs)

    @property
    def files(self) -> QuerySet[Attachment]:
        return Attachment.objects.filter(conversation__in=self.conversations)

    @property
    def withdrawals(self) -> QuerySet[Withdrawal]:
        return Withdrawal.objects.filter(self._theirs | Q(email__in=self.emails))

    @property
    def waiting_withdrawals(self) -> QuerySet[Withdrawal]:
        """Not one that staff have matched to another customer's order."""
        return Withdrawal.objects.waiting().filter(self._theirs | Q(email__in=self.emails, customer=None))

    @property
    def unsettled_vouchers(self) -> QuerySet[Voucher]:
        return self.vouchers.unsettled()

    @property
    def mails(self) -> QuerySet[Mail]:
        """Not the team's, though a member of staff may also be a customer."""
        withdrawals = list(self.withdrawals.values_list("pk", flat=True))
        about = Q(recipient__in=self.emails) | Q(withdrawal__in=withdrawals)
        return Mail.objects.filter(self._theirs | about).exclude(kind=Mail.Kind.WORK)

    @cached_property
    def chain_keys(self) -> list[str]:
        """The chains that are about them alone. An order's is not: the shop can give it to someone else."""
        keys = [audit.customer_chain(each.pk) for each in self.customers]
        keys += [f"conversation:{pk}" for pk in self.conversations.values_list("pk", flat=True)]
        keys += [f"withdrawal:{pk}" for pk in self.withdrawals.values_list("pk", flat=True)]
        return sorted(keys)

    @property
    def entries(self) -> QuerySet[Entry]:
        """By chain too, since what they wrote as a guest names no customer."""
        return Entry.objects.filter(self._theirs | among("chain_id", self.chain_keys))
