from dataclasses import replace
from threading import Barrier, Event

from assistant.models import Entry
from assistant.tools import REGISTRY
from tests.support.scripted import calls, say, voucher_arguments
from tests.support.shop import add_order


def lookups(*numbers):
    return [("lookup_order", {"order_number": number}) for number in numbers]


def test_reads_run_together_and_are_logged_in_the_order_of_their_calls(chat, model, monkeypatch):
    lookup, together, last_is_done = REGISTRY["lookup_order"], Barrier(3, timeout=20), Event()

    def in_reverse(caller, order_number):
        together.wait()  # Breaks unless all three are running.
        last_is_done.set() if order_number == "3" else last_is_done.wait(20)
        return lookup.run(caller, order_number)

    for number in "123":
        add_order(number, 10_00)
    monkeypatch.setitem(REGISTRY, "lookup_order", replace(lookup, run=in_reverse))
    model.will(calls(*lookups("1", "2", "3", "1")), say("Done."))
    chat.say("My orders?")

    assert [result.get("order_number") or result["error"] for result in model.results] == [
        *"123",
        "repeated_call",
    ]
    assert Entry.objects.filter(event="tool.called").count() == 4


def test_a_read_after_a_write_sees_it_and_a_read_before_it_does_not(chat, model):
    add_order("1", 10_00)
    write = ("create_return_voucher", voucher_arguments("1"))
    model.will(calls(*lookups("1", "#1"), write, *lookups("n°1", "cmd-1")), say("Done."))
    chat.say("It is broken.")
    assert [len(result["returns"]) for result in model.results if "returns" in result] == [0, 0, 1, 1]
