"""An agent goes through the queue with the keyboard alone."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import open_admin

QUEUE = """
from assistant.conversations.handover import ask_for_a_person
from assistant.conversations.log import start_conversation
from orders.actors import SYSTEM
from orders.models import Customer
for name in ("Ada", "Ben", "Cleo"):
    customer = Customer.objects.create(name=name, email=f"{name}@queue.example")
    ask_for_a_person(start_conversation(customer, "en"), actor=SYSTEM)
"""
BUYER = """
from assistant.conversations.handover import ask_for_a_person
from assistant.conversations.log import start_conversation
from orders.actors import SYSTEM
from orders.models import Customer, Order
order = Order.objects.filter(status="delivered", vouchers=None).latest("pk")
customer = Customer.objects.create(name="Dora", email="dora@queue.example")
Order.objects.filter(pk=order.pk).update(customer=customer)
ask_for_a_person(start_conversation(customer, "en"), actor=SYSTEM)
"""


@pytest.mark.slow_so_only_on("sqlite")
def test_tag_assign_send_close_undo_and_snooze(product, new_page):
    product.start_from_invented_shop()
    product.python(QUEUE)
    url = product.serve().url
    desk = open_admin(new_page(), url, "agent")
    desk.goto(f"{url}/admin/assistant/conversation/")

    def press(*keys):
        for key in keys:
            desk.keyboard.press(key)

    def arrive(*keys, at):
        with desk.expect_navigation():
            press(*keys)
        expect(desk.locator("#content h1")).to_contain_text(at)

    arrive("j", "Enter", at="Ada")
    press("r", *"Hello", "Escape", "t", *"VIP", "Enter")
    expect(desk.locator("#untag-form")).to_contain_text("VIP")
    press("Escape", "a", "ArrowDown", "Enter")
    expect(desk.locator("#standing")).not_to_contain_text("Unassigned")
    expect(desk.locator("#assign")).to_be_focused()
    press("a", "Home", "Enter")
    expect(desk.locator("#standing")).to_contain_text("Unassigned")
    expect(desk.locator("#reply")).to_have_value("Hello")

    arrive("r", "Control+Shift+Enter", at="Ben")
    expect(desk.locator("#just-done")).to_contain_text("Your reply was sent to Ada")
    expect(desk.locator("#reply")).not_to_be_focused()
    press("t", *"VIP", "Enter", "Escape")
    expect(desk.locator("#just-done")).to_have_count(0)
    arrive("Alt+Enter", at="Cleo")
    arrive("u", "Enter", at="Ben")
    expect(desk.locator("#transcript")).to_contain_text("reopened this conversation")
    arrive("z", "Enter", at="Cleo")
    arrive("Alt+Enter", at="Inbox")
    expect(desk.locator("#rows")).to_contain_text("Nobody is waiting")

    product.python(BUYER)
    desk.goto(f"{url}/admin/assistant/conversation/?assignee=nobody")
    arrive("j", "Enter", at="Dora")
    conversation = desk.url
    arrive("o", "Enter", at="Make a return")
    arrive("Escape", "b", at="Dora")
    arrive("o", "ArrowUp", "Enter", at="Make a goodwill gesture")
    press("5")
    desk.locator("[name=reason]").fill("Sorry for the wait.")
    arrive("Control+Enter", at="Dora")
    assert desk.url == conversation
    expect(desk.locator(".messagelist")).to_contain_text("is issued")
