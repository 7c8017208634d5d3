"""A model that makes one return, and knows nothing but what its request holds."""

import json
import re
from dataclasses import dataclass

from tests.support.scripted import call, say

_ORDERS_RECORD = re.compile(r'<record kind="orders">(.*)</record>')
_LISTED_SKILL = re.compile(r"^- ([a-z-]+): (.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Attentive:
    """It is told what the customer means. The order, the line and each step come from the request."""

    item: str
    reason: str
    situation: str  # A pattern. The model loads a skill whose description has it.
    answer: str = "I am sorry about that. Please check the card below, and choose what you would like."

    def __call__(self, body):
        results = _results(body["messages"])
        if "create_return_voucher" in results:
            return say(self.answer)
        for name, description in _LISTED_SKILL.findall(body["messages"][0]["content"]):
            if re.search(self.situation, description) and "load_skill" not in results:
                return call("load_skill", name=name)
        records = (_ORDERS_RECORD.search(each["content"] or "") for each in body["messages"][1:])
        told = [order for found in records if found for order in json.loads(found[1])["orders"]]
        listed = results.get("list_orders", {}).get("orders", [])
        for order in filter(None, [results.get("lookup_order"), *reversed(told), *listed]):
            for line in order.get("lines") or order.get("items") or []:
                if isinstance(line, dict) and self.item in line["title"]:
                    return self._propose(order["order_number"], line)
        return say("I cannot find it.") if "list_orders" in results else call("list_orders")

    def _propose(self, order_number, line):
        if "paid" not in line:  # A mere list does not say what has gone back already.
            return call("lookup_order", order_number=order_number)
        items = [{"line": line["line"], "quantity": 1}]
        return call("create_return_voucher", order_number=order_number, items=items, reason=self.reason)


def _results(messages):
    """The last result of each tool."""
    names = {each["id"]: each["function"]["name"] for one in messages for each in one.get("tool_calls", [])}
    answers = (each for each in messages if each["role"] == "tool")
    return {names[each["tool_call_id"]]: json.loads(each["content"]) for each in answers}
