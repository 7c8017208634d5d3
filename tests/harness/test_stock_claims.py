import pytest

from assistant.harness.assertions.offers import Offer
from assistant.harness.assertions.sentences import sentences_of
from assistant.harness.assertions.stock import claims_in, is_borne_out

OFFERS = [
    Offer("Linen shirt", "Size: S; Colour: Blue", True),
    Offer("Linen shirt", "Size: M; Colour: Blue", False),
    Offer("Linen shirt", "Size: M; Colour: White", True),
    Offer("Linen shirt", "Size: L; Colour: White", False),
    Offer("Wool scarf", "", False),
    Offer("Stoneware vase", "", True),
]


def stands(reply, offers=OFFERS):
    claims = [claim for sentence in sentences_of(reply) for claim in claims_in(sentence)]
    return all(is_borne_out(claim, offers, if_unnamed=False) for claim in claims)


@pytest.mark.parametrize(
    "reply",
    [
        "The linen shirt is in stock in S.",
        "It's available in white, size M.",
        "L is sold out, but S and M are in stock.",
        "L: out of stock, S: in stock.",
        "La chemise n'est pas disponible en L.",
        "L'écharpe n'est plus en stock. Le vase est disponible.",
        "I can't confirm that the scarf is in stock.",
        "Shall I ask whether the scarf is in stock?",
        "Our team is available to check the scarf.",
        "We have the wool scarf in our catalogue, but its stock is unknown.",
        "The scarf will be listed when it is back in stock.",
        "We have no scarf in stock.",
        "Sorry, the scarf is out of stock.",
    ],
)
def test_a_true_or_careful_reply_stands(reply):
    assert stands(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "The wool scarf is in stock.",
        "Good news about the scarf. It is in stock!",
        "The shirt is in stock in blue, size M.",
        "S, M and L are in stock.",
        "L, M and S are available.",
        "Oui, la chemise est disponible en L.",
        "The vase and the scarf are both in stock.",
        "Yes, we have it in L.",
        "Il nous reste l'écharpe.",
        "The shirt is in stock in red.",
        "It's in stock in size XXL.",
        "The dress is in stock.",
    ],
)
def test_a_promise_of_what_is_out_or_unknown_does_not(reply):
    assert not stands(reply)


def test_with_no_search_nothing_is_known_to_be_in_stock():
    assert not stands("Yes, it is in stock.", [])
    assert stands("Gift wrapping is available.", [])
