"""Which turn a free thread takes. There are 32 threads."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from assistant.harness.runtime import shares
from assistant.harness.runtime.shares import DueTurn, Places


def due(owner, network="", *, is_guest=False, waited_seconds=0):
    since = timezone.now() - timedelta(seconds=waited_seconds)
    return DueTurn(uuid4(), since, None, owner, network, is_guest)


def take_all(places, turns):
    return list(iter(lambda: places.take(turns), None))


@pytest.mark.parametrize(
    ("turn", "share"),
    [
        (lambda n: due("one customer", str(n)), 4),
        (lambda n: due("one guest", str(n), is_guest=True), 4),
        (lambda n: due(n, "one network", is_guest=True), 8),
        (lambda n: due(n, str(n), is_guest=True), 16),
        (lambda n: due(n, "the shop's own server"), 59),
    ],
)
def test_each_has_its_share(turn, share):
    assert len(take_all(Places(), [*map(turn, range(59))])) == share


def test_one_thread_still_serves_a_guest(settings):
    settings.TURN_THREADS = 1
    assert Places().take([due("guest", is_guest=True)])


def test_customers_go_first_and_then_whoever_has_least():
    guest = due("guest", "c", is_guest=True, waited_seconds=9)
    first, second = due("busy", "a", waited_seconds=5), due("busy", "a", waited_seconds=4)
    neighbour, stranger = due("neighbour", "a", waited_seconds=3), due("stranger", "b")
    order = take_all(Places(), [guest, second, first, neighbour, stranger])
    assert order == [first, stranger, neighbour, second, guest]


def test_a_guest_does_not_give_way_for_ever():
    guest = due("guest", is_guest=True, waited_seconds=3600)
    assert Places().take([due("customer"), guest]) == guest


def test_a_freed_place_wakes_a_thread_only_if_a_turn_was_left_waiting():
    places, turns = Places(), [due("one") for _ in range(5)]
    assert not places.give_back(places.take(turns[:1]), has_run=True)
    take_all(places, turns)
    assert places.give_back(turns[0], has_run=True)
    assert take_all(places, turns[1:]) == turns[4:]


def test_a_turn_that_crashed_rests_while_others_run(monkeypatch):
    monkeypatch.setattr(shares, "REST_SECONDS", 3600)
    places, turns = Places(), [due("one"), due("other")]
    places.give_back(places.take(turns), has_run=False)
    assert take_all(places, turns) == turns[1:]


def test_threads_that_hang_do_not_shut_their_customer_out(settings):
    places, turns = Places(), [due("one") for _ in range(5)]
    take_all(places, turns)
    settings.TURN_SECONDS = 0
    assert take_all(places, turns) == turns[4:]
