"""The sums that a mail gives of a request."""

from assistant.customers.mail.requests import summary_of
from assistant.demo import shop
from assistant.models import Request
from tests.support.customers import Chat


def test_a_mail_shows_every_part_of_an_amount_and_says_what_it_is(transactional_db):
    shop.load()
    for text in (
        "I'd like to cancel order 2061.",
        "I'd like to exchange the shirt in order 2060 for a size L.",
    ):
        Chat("alex@example.com").say(text)

    cancellation, exchange = map(summary_of, Request.objects.order_by("proposed_at"))

    assert cancellation.endswith("1 × Fig candle: €18.00\nDelivery: €6.90\nAmount: €24.90")
    assert exchange.endswith("Paid for these items: €35.00")
