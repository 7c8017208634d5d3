"""A small fake shop and harness, to hold whole conversations with the guided model."""

import json
import re
from itertools import count

from assistant.language.guided import GuidedModel
from assistant.language.guided.wording import language_of_reply, recognise
from assistant.language.llm.types import CustomerMessage, Fact, Prompt, ToolResult, ToolSpec

TOOLS = (
    "list_orders",
    "lookup_order",
    "create_return_voucher",
    "withdraw_proposal",
    "remember",
    "forget",
    "handoff",
)
SEARCHES = ("search_help", "search_history")


def order(number, *lines, status="delivered", returns=()):
    """Each line is a title and a quantity, then optionally how many can still be returned."""
    return {
        "order_number": number,
        "status": status,
        "ordered_on": "2026-12-15",
        "delivered_on": "2026-12-18" if status == "delivered" else None,
        "tracking_numbers": [] if status == "pending" else [f"TRACK{number}"],
        "currency": "EUR",
        "total": "180.00",
        "lines": [
            {"line": index, "title": title, "quantity": counts[0], "returnable_quantity": counts[-1]}
            for index, (title, *counts) in enumerate(lines, 1)
        ],
        "deadlines": {"changed_mind": "2027-01-01", "fault": "2028-12-18", "counted_from": "delivery"},
        "returns": list(returns),
    }


ORDERS = (
    order("1044", ("Plaid en laine", 1), status="pending"),
    order("1043", ("Stoneware mug", 2), ("Desk lamp", 1)),
    order("1042", ("Vase en céramique", 1), ("Miroir rond", 1), ("Verre à eau", 4)),
)


def article(title, text, *keywords, language="en"):
    """It answers the queries that hold one of its keywords, or its title."""
    passage = {
        "article": title,
        "title": title,
        "heading": "",
        "text": text,
        "url": "https://shop.example/help/1",
    }
    return (title, *keywords), passage | {"language": language}


class Chat:
    model = GuidedModel()

    def __init__(
        self,
        orders=ORDERS,
        *,
        notes=(),
        tools=(*TOOLS, *SEARCHES),
        language="fr",
        results=None,
        articles=(),
        earlier=(),
    ):
        self.articles, self.earlier = articles, earlier
        self.orders, self.tools, self.language = orders, tools, language
        self.notes = dict(enumerate(notes, 1))
        self.results = results or {}  # By tool, to replace its usual result.
        self.messages = []
        self.calls = []  # Of the latest turn.
        self._cards = {}
        self.news = []  # For the next turn.
        self._ids = count(100)

    def say(self, *texts):
        self.messages.append(Fact("turn", {"date": "2026-12-25", "language": self.language}))
        self.messages += [*self.news, *map(CustomerMessage, texts)]
        self.calls, self.news = [], []
        for _ in range(6):
            streamed = []
            reply = self.model.reply(self.prompt(), on_text=streamed.append, timeout_seconds=5)
            assert not reply.is_empty and "".join(streamed) == reply.text
            self.messages.append(reply)
            for call in reply.calls:
                self._run(call)
            if not reply.calls or "handed_off" in self.messages[-1].content:
                return reply
        raise AssertionError("The turn did not end")

    def say_and_approve(self, text):
        """A correction is read back before it is priced. This customer then says yes."""
        reply = self.say(text)
        return (
            self.say("yes" if language_of_reply(reply.text) == "en" else "oui")
            if "as_corrected" in recognise(reply.text)
            else reply
        )

    def interrupt(self, text, *, after_steps=0):
        """A turn that ends early: its last calls never run."""
        self.messages += [Fact("turn", {"language": self.language}), CustomerMessage(text)]
        self.calls = []
        for step in range(after_steps + 1):
            reply = self.model.reply(self.prompt(), on_text=lambda text: None, timeout_seconds=5)
            self.messages.append(reply)
            for call in reply.calls:
                if step < after_steps:
                    self._run(call)
                else:
                    self.messages.append(ToolResult(call.id, call.name, {"error": "not_run"}))

    def prompt(self):
        notes = [{"id": key, "text": text} for key, text in self.notes.items()]
        opening = [Fact("notes", {"notes": notes})] if notes else []
        return Prompt("", tuple(ToolSpec(name, "", {}) for name in self.tools), (*opening, *self.messages))

    @property
    def called(self):
        return [name for name, _ in self.calls]

    @property
    def proposals(self):
        """The returns proposed in the latest turn, as (order, {line: quantity}, reason)."""
        return [
            (call["order_number"], {item["line"]: item["quantity"] for item in call["items"]}, call["reason"])
            for name, call in self.calls
            if name == "create_return_voucher"
        ]

    @property
    def open_cards(self):
        return list(self._cards.values())

    def tick(self, order_number, items, reason):
        """The customer makes a card with the picker, or changes one."""
        request_id = self._card_for((order_number, items, reason))
        lines = [{"line": line, "quantity": quantity} for line, quantity in items.items()]
        card = {"order_number": order_number, "items": lines, "reason": reason}
        self.news.append(Fact("request", {"request_id": request_id, "state": "proposed", **card}))

    def settle(self, state, **fields):
        """Record that the latest request has moved on."""
        results = (message.content for message in reversed(self.messages) if isinstance(message, ToolResult))
        request_id = next(content["request_id"] for content in results if "request_id" in content)
        self._cards.pop(request_id, None)
        self.messages.append(Fact("request", {"request_id": request_id, "state": state, **fields}))

    def _run(self, call):
        arguments = json.loads(call.arguments)
        assert call.name in self.tools and (call.name, arguments) not in self.calls
        assert re.fullmatch(r"[A-Za-z0-9]{9}", call.id)
        assert all(getattr(message, "call_id", None) != call.id for message in self.messages)
        self.calls.append((call.name, arguments))
        content = self.results.get(call.name) or getattr(self, f"_{call.name}")(**arguments)
        self.messages.append(ToolResult(call.id, call.name, content))

    def _list_orders(self):
        return {"orders": [{**each, "items": each["lines"]} for each in self.orders], "older_orders": 0}

    def _lookup_order(self, order_number):
        matching = (each for each in self.orders if order_number.endswith(each["order_number"]))
        return next(matching, {"error": "order_not_found", "message": "No such order."})

    def _create_return_voucher(self, order_number, items, reason, comment="", fit=""):
        assert len(comment) <= 1000
        lines = self._lookup_order(order_number)["lines"]
        if any(item["quantity"] > lines[item["line"] - 1]["returnable_quantity"] for item in items):
            return {"error": "already_returned", "message": "Already returned."}
        asked = (order_number, {item["line"]: item["quantity"] for item in items}, reason)
        return {"state": "proposed", "request_id": self._card_for(asked), "needs_staff": False}

    def _card_for(self, asked):
        """Asking again returns the open card, and an overlapping proposal cancels it."""
        for request_id, card in list(self._cards.items()):
            if card == asked:
                return request_id
            if card[0] == asked[0] and card[1].keys() & asked[1].keys():
                del self._cards[request_id]
                self.news.append(Fact("request", {"request_id": request_id, "state": "cancelled"}))
        self._cards[request_id := next(self._ids)] = asked
        return request_id

    def _withdraw_proposal(self, order_number):
        withdrawn = [key for key, card in self._cards.items() if card[0] == order_number]
        for request_id in withdrawn:
            del self._cards[request_id]
            self.news.append(Fact("request", {"request_id": request_id, "state": "cancelled"}))
        return {"withdrawn": [order_number] if withdrawn else [], "kept": []}

    def _remember(self, note):
        assert len(note) <= 300
        self.notes[note_id := next(self._ids)] = note
        return {"note_id": note_id}

    def _forget(self, note_id):
        del self.notes[note_id]
        return {"forgotten": True}

    def _search_help(self, query):
        assert 0 < len(query) <= 500
        found = [
            each for words, each in self.articles if any(word.lower() in query.lower() for word in words)
        ]
        return {"passages": found[:3]} if found else {"passages": [], "message": "Nothing answers."}

    def _search_history(self, query):
        return {"passages": list(self.earlier)}

    def _handoff(self, reason, **_parcel):
        assert len(reason) <= 1000
        return {"handed_off": True}
