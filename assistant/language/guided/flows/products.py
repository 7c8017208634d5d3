"""Answers on sizes, prices and stock from the catalogue, and says no more than the search gives."""

import re
from dataclasses import replace
from decimal import Decimal
from math import prod

from assistant import Json
from assistant.language.guided import lexicon
from assistant.language.guided.flows import articles, staff_matters
from assistant.language.guided.gist import gist
from assistant.language.guided.parts import Part
from assistant.language.guided.turn import Answer, Turn
from assistant.language.guided.utterance import Utterance, heard
from assistant.language.guided.variants import label_of, options_of, wish_in
from assistant.language.guided.wishes import is_a_shopper
from assistant.language.guided.wording import is_a_button

TOOL = "search_products"
MOST_PRODUCTS = 5  # As many as have a card.
PLAIN_WORDS = 20
MOST_QUERY = 1000
_DETAILS = ("asks_of_fit", "asks_a_detail")
_NAME = re.compile(r"(?<=[a-zé] )[A-Z][a-zé]{2}")  # A capital within a sentence, as a product's name has.


def answer(turn: Turn) -> Answer:
    said = turn.latest.said
    if TOOL not in turn.tools:
        return staff_matters.stock(turn) if said.has("stock") else articles.answer_question(turn)
    if is_a_button(said.text):
        return Answer(turn.say("ask_product"))
    result, is_a_suggestion = turn.call(TOOL, query=_query(turn)), False
    wants_ideas = not said.names_goods and (said.has("wants_ideas") or said.has("budget"))
    if not result.get("products") and wants_ideas and (budget := _budget(said)):
        result, is_a_suggestion = turn.call(TOOL, query=f"max {budget} €"), True
    if "error" in result:
        return turn.failure(result)
    products = [each for each in result["products"] if isinstance(each, dict)]
    is_sure = result.get("match") == "good" or said.has("stock")
    may_be_for_the_help = not (turn.topic.intent.is_certain or wants_ideas or (products and is_sure))
    if may_be_for_the_help and (page := articles.look_up(turn)):
        return page
    if not products:
        is_vague = not said.names_goods and turn.latest.asked != "ask_product" and not turn.topic.aside
        if is_vague and (wants_ideas or not _NAME.search(said.text)) and not _budget(said):
            return Answer(turn.say("ask_product"))
        return turn.with_person(turn.say("no_product"))
    return _with_details(turn, _describe_all(turn, products, is_a_suggestion=is_a_suggestion or wants_ideas))


def for_a_shopper(turn: Turn) -> Answer | None:
    """For a message that nothing else answered: the catalogue may hold the product that it names."""
    said = heard(turn.transcript.current.text)
    is_free = TOOL in turn.tools and not (turn.topic.aside or turn.is_in_passing)
    is_on_an_option = said.has("about_products") and wish_in(said.text)  # Of goods that we have no word for.
    is_named = said.names_goods or _NAME.search(said.text) or is_on_an_option
    asks = wish_in(said.text) or any(map(said.has, ("about_products", "stock", *_DETAILS)))
    if not (is_free and is_named and asks and said.may_be_a_question and is_a_shopper(said)):
        return None
    found = turn.call(TOOL, query=said.text[-MOST_QUERY:]).get("products", [])
    products = [each for each in found if isinstance(each, dict)]
    return _with_details(turn, _describe_all(turn, products, is_a_suggestion=False)) if products else None


def has_answered(turn: Turn, answer: Answer, part: Part) -> bool:
    """Whether a search for the whole message has covered this part of it."""
    searches = (each for each in turn.transcript.current.outcomes if each.tool == TOOL)
    is_searched = any(part.said.text in each.arguments.get("query", "") for each in searches)
    return is_searched and "in_the_catalogue" in answer.phrases and bool(wish_in(part.said.text))


def _with_details(turn: Turn, answer: Answer) -> Answer:
    """How it fits or washes is not in the catalogue, and must not go unanswered in silence."""
    if not any(map(turn.latest.said.has, _DETAILS)):
        return answer
    told = answer.text.removesuffix(turn.say("offer_person")).strip()
    rest = articles.look_up(turn)
    if not rest:
        offer = turn.with_person(turn.say("no_such_detail"))
        rest = replace(offer, choices=articles.pages_near(turn)[:1] + offer.choices)
    return replace(rest, text=f"{told}\n{rest.text}")


def _query(turn: Turn) -> str:
    """ "And in M?" is about what was last found, in the colour that was last asked for."""
    said, before = turn.latest.said, turn.transcript.previous
    text = said.text if len(said.text) <= MOST_QUERY else gist(said)
    if not before.product_query or said.names_goods or _NAME.search(text):
        return text
    found = next(each.content for each in reversed(before.outcomes) if each.tool == TOOL).get("products", [])
    earlier, wish = wish_in(before.product_query), wish_in(text)
    if len(found) != 1:
        subject = [
            word for word in before.product_query.split() if lexicon.is_good(word.lower().strip("?,."))
        ]
    else:
        subject = [found[0]["title"]]
    asks_for_all = said.has("which_options")
    kept = (
        []
        if asks_for_all
        else [
            *([] if wish.colours else earlier.colours),
            *(f"taille {each}" for each in ([] if wish.sizes else earlier.sizes)),
        ]
    )
    return " ".join([*subject, *kept, text])[:MOST_QUERY]


def _budget(said: Utterance) -> str | None:
    amounts = re.findall(r"\d+(?:[.,]\d\d)?(?! (?:ans|years?|th)\b)\b", said.normalized)
    return (
        max(amounts, key=lambda each: Decimal(each.replace(",", ".")))
        if amounts and said.has("budget")
        else None
    )


def _describe_all(turn: Turn, products: list[Json], *, is_a_suggestion: bool) -> Answer:
    say, said = turn.say, turn.latest.said
    if is_a_suggestion:
        products = [each for each in products if _with(each, "in_stock")] or products
    shown = products[:MOST_PRODUCTS]
    is_other_goods = any(lexicon.is_good(word) for word in shown[0].get("words_not_matched", []))
    lead = say(
        "product_ideas" if is_a_suggestion else "closest_products" if is_other_goods else "in_the_catalogue"
    )
    text = "\n".join([lead, *(_describe(turn, product) for product in shown)])
    is_sold_out = not any(_with(each, "in_stock") or _with(each, "unknown") for each in shown)
    if is_sold_out or (said.has("restock") and any(_with(each, "out_of_stock") for each in shown)):
        text += f"\n{say('no_restock_date')}"
    if any(_with(each, "unknown") for each in shown) or (is_sold_out and said.has("restock")):
        offer = turn.with_person("")
        return Answer(f"{text}\n{offer.text}", offer.choices)
    return Answer(text)


def _describe(turn: Turn, product: Json) -> str:
    say, title, texts = turn.say, product["title"], []
    if lacks := _asked_in_vain(turn, product):
        texts.append(
            say(
                "product_lacks",
                title=title,
                options=say.listing([each.upper() if len(each) <= 3 else each for each in lacks]),
            )
        )
    for availability in ("in_stock", "out_of_stock", "unknown"):
        if variants := _with(product, availability):
            name = f"{title} ({labels})" if (labels := _labels(variants)) else title
            texts.append(say(f"product_{availability}", name=name, price=_price(turn, variants)))
    if instead := product.get("in_stock_instead"):
        key = "variants_among_others" if product.get("more_in_stock") else "variants_in_stock"
        texts.append(say(key, options=say.listing([label_of({"options": each}) for each in instead])))
    return " ".join(filter(None, [*texts, product.get("url")]))


def _asked_in_vain(turn: Turn, product: Json) -> list[str]:
    """The "little" or the "wool" of a story may be about anything, so only its sizes and colours count."""
    said, lacks = heard(turn.transcript.current.text), product.get("does_not_come_in", [])
    wish = wish_in(said.text)
    return [each for each in lacks if len(said.words) <= PLAIN_WORDS or each in (*wish.sizes, *wish.colours)]


def _labels(variants: list[Json]) -> str:
    """Every size in every colour is told as the colours, and then the sizes."""
    options = [options_of(each) for each in variants]
    axes = [list(dict.fromkeys(each.get(name, "") for each in options)) for name in options[0]]
    if prod(map(len, axes)) == len(variants):
        return " / ".join(", ".join(values) for values in axes)
    return ", ".join(map(label_of, variants))


def _with(product: Json, availability: str) -> list[Json]:
    return [
        each
        for each in product["variants"]
        if isinstance(each, dict) and each["availability"] == availability
    ]


def _price(turn: Turn, variants: list[Json]) -> str:
    prices = sorted({(Decimal(each["price"]), each["currency"]) for each in variants})
    ends = dict.fromkeys(
        turn.say.amount(str(amount), currency) for amount, currency in (prices[0], prices[-1])
    )
    return " – ".join(ends)
