"""The model calls and tokens of a return with no order number: `make bench-tokens`."""

import json
from contextlib import closing

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from assistant.harness.sizes import estimate
from tests.benchmarks.shops import shop_on
from tests.support.attentive import Attentive
from tests.support.customers import RemoteChat
from tests.support.scripted import DONE, ScriptedModel
from tests.support.shop import add_order

TARGET_CALLS, TARGET_TOKENS = 2, 6000
TOKENIZERS = {"SmolLM2": "HuggingFaceTB/SmolLM2-135M-Instruct", "GPT-2": "openai-community/gpt2"}
TITLES = ["Linen cushion cover, sand", "Set of 4 stoneware bowls", "Oak serving board", "Wool throw, grey"]
BROKEN = "My vase arrived broken.", Attentive("vase", "damaged", "broken|damaged")
UNWANTED = (
    "Je voudrais renvoyer le vase.",
    Attentive(
        "vase",
        "changed_mind",
        "changed their mind|wants to withdraw",
        "Bien sûr. Vérifiez la carte ci-dessous, puis choisissez ce que vous préférez.",
    ),
)
# The customer's orders, the lines of each, and what happens.
CASES = {
    "Broken, 3 orders of 3 lines": (3, 3, *BROKEN),
    "Unwanted, in French, the same": (3, 3, *UNWANTED),
    "Broken, 500 orders of 3 lines": (500, 3, *BROKEN),
    "Broken, 3 orders of 300 lines": (3, 300, *BROKEN),
}


def add_orders():
    """Runs in the shop's process. The vase is in each customer's latest order but one."""
    for customer, (orders, lines, *_) in enumerate(CASES.values()):
        for age in range(orders):
            titles = [TITLES[(age + index) % len(TITLES)] for index in range(lines)]
            titles[1] = "Blue ceramic vase" if age == 1 else titles[1]
            add_order(
                f"FR{customer + 1}{999 - age}",
                *[(2, 24_90)] * lines,
                titles=titles,
                email=f"{customer}@example.com",
                days_ago=2 + 5 * age,
                shipping_cents=4_90,
                tracking_numbers=(f"6A1234567{age:04}",),
            )


def compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def play(url, model, email, text, reader):
    """For each call: the request's messages and tools as JSON, then what the model wrote."""
    texts = []

    def answer(body):
        chunks = reader(body)
        deltas = [json.loads(each[6:])["choices"][0]["delta"] for each in chunks if each != DONE]
        written = "".join(
            each.get("content") or compact(each.get("tool_calls", "")) for each in deltas if each
        )
        texts.append(compact(body["tools"]) + compact(body["messages"]) + written)
        return chunks

    model.otherwise = answer
    [request] = RemoteChat(url, email).say(text)["requests"]
    assert (request["state"], request["amount"]) == ("proposed", "24.90"), request
    return texts


def main():
    counters = {"Comptoir's estimate": estimate}
    for name, repository in TOKENIZERS.items():
        tokenizer = Tokenizer.from_file(hf_hub_download(repository, "tokenizer.json")).compile()
        counters[name] = lambda text, tokenizer=tokenizer: len(tokenizer.encode(text).ids)
    with closing(ScriptedModel()) as model, shop_on(None, model) as shop:
        shop.start_from_invented_shop()
        url = shop.serve().url
        shop.python(f"from {__spec__.name} import add_orders; add_orders()")
        for customer, (label, (_orders, _lines, text, reader)) in enumerate(CASES.items()):
            texts = play(url, model, f"{customer}@example.com", text, reader)
            counts = ", ".join(f"{name} {sum(map(count, texts)):,}" for name, count in counters.items())
            print(f"{label:32} {len(texts)} calls. Tokens: {counts}")
    print(f"Target: {TARGET_CALLS} calls and {TARGET_TOKENS:,} tokens")


if __name__ == "__main__":
    main()
