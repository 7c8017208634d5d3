"""Reads what follows on from a cancellation, a change of address, an exchange or a product search."""

from assistant.language.guided import lexicon
from assistant.language.guided.contrasts import keeps_a_denied_number, may_correct, mended
from assistant.language.guided.labels import CHANGES, IDLE, Intent
from assistant.language.guided.plain_words import bare
from assistant.language.guided.postal import house_number_in, read_address
from assistant.language.guided.quantities import counts_in
from assistant.language.guided.remedies import wished_remedy
from assistant.language.guided.titles import Titles
from assistant.language.guided.transcript import Exchange, Transcript
from assistant.language.guided.utterance import Utterance
from assistant.language.guided.variants import wish_in
from assistant.language.guided.wishes import blames_the_goods, is_a_shopper

ADDRESS_QUESTIONS = ("ask_address", "ask_street", "ask_town", "ask_postcode", "ask_country")
EXCHANGE_QUESTIONS = ("ask_swap_item", "ask_variant", "ask_variant_words", "ask_swap_count")
CHANGE_QUESTIONS = (*ADDRESS_QUESTIONS, *EXCHANGE_QUESTIONS, "ask_product")
CONFIRMED = ("awaiting_approval", "under_way", "completed", "failed", "refused")
SHORT_WORDS = 8


def follow_up(
    said: Utterance, guess: Intent, asked: str | None, before: Exchange, transcript: Transcript
) -> Intent | None:
    if said.asks_for_a_person:
        return None
    if asked in CHANGE_QUESTIONS:
        return _answer(said, guess, asked, before)
    if asked not in (None, "menu"):
        return None
    if _goes_on_searching(said, guess, before):
        return Intent("product")
    latest = transcript.latest_request()
    name = next((name for name, tool in CHANGES.items() if tool == latest.get("tool")), None)
    if name and latest["state"] == "proposed":
        return _beside_its_card(said, guess, name, before, transcript)
    return _once_confirmed(said, guess, name) if name and latest["state"] in CONFIRMED else None


def _answer(said: Utterance, guess: Intent, asked: str, before: Exchange) -> Intent | None:
    """Out of its place, "69003 Lyon" would be an order and "the blue one" a return."""
    if asked in ADDRESS_QUESTIONS:
        parts = read_address(said.text, is_asked=True).parts
        return Intent("change_address") if parts and not said.has("says_cancel") else None
    if asked == "ask_variant" and said.has("asks_restock"):
        return Intent("exchange")
    if asked != "ask_product" and wants_money_instead(said):
        return Intent("return")
    if said.has("gives_up") or said.has("says_cancel") or said.has("give_back"):
        return None
    if asked == "ask_product":
        is_named = said.names_goods or said.has("budget") or guess.name in ("other", "unsure")
        return Intent("product") if is_named else None
    is_given = wish_in(said.text) or (said.text in before.choices and guess.name not in ("return", "human"))
    return Intent("exchange") if is_given or (asked == "ask_swap_count" and counts_in(said.words)) else None


def _goes_on_searching(said: Utterance, guess: Intent, before: Exchange) -> bool:
    """As "and in M?", "how much is it?" and "anything cheaper?" do."""
    if before.product_query and is_a_shopper(said) and (said.has("asks_of_fit") or said.has("asks_a_detail")):
        return True
    if not before.product_query or len(said.words) > 2 * SHORT_WORDS:
        return False
    if said.order_number or any(
        map(said.has, ("about_mine", "about_shop_services", "about_action", "swapping"))
    ):
        return False
    if wish_in(said.text) or said.has("about_products") or said.has("stock") or said.has("budget"):
        return not said.has("about_a_purchase_made")
    is_terse = len(said.words) <= SHORT_WORDS and guess.name != "smalltalk"
    return is_terse and (said.has("restock") or (said.has("follows_on") and said.names_goods))


def _beside_its_card(
    said: Utterance, guess: Intent, name: str, before: Exchange, transcript: Transcript
) -> Intent | None:
    is_offered_a_person = "offer_person" in before.phrases
    if name == "exchange" and wants_money_instead(said):
        return Intent("return")
    if _corrects(said, guess, name, transcript):
        return Intent(name)
    if said.has("is_it_done") or (said.has("keeps_the_card") and not said.has("negation")):
        return Intent("change.confirm")
    if _takes_back(said, name) or (said.is_only("refusal") and not is_offered_a_person):
        return Intent("change.drop")
    if (said.is_only("agreement") and not is_offered_a_person) or said.has("what_next"):
        return Intent("change.confirm")
    if may_correct(said, guess, _words_on_the_card(transcript)):
        return Intent(name if name == "change_address" else "change.doubt")
    is_a_doubt = guess.name in ("other", "unsure") or (guess.name in IDLE and said.has("second_thought"))
    return (
        Intent("change.unsure")
        if is_a_doubt and not said.is_a_question and guess.label != "unsure.upset"
        else None
    )


def _words_on_the_card(transcript: Transcript) -> set[str]:
    texts = [*transcript.latest_request().get("address", {}).values(), *transcript.titles()]
    return {word for word in bare(" ".join(texts)).split() if not lexicon.is_everyday(word)}


def _corrects(said: Utterance, guess: Intent, name: str, transcript: Transcript) -> bool:
    shown = transcript.latest_request().get("address", {})
    if keeps_a_denied_number(shown, shown, said):
        return True
    if name == "change_address" and not said.has("about_order") and not said.has("invoice"):
        is_mended = mended(shown, said)
        return bool(is_mended or read_address(said.text, is_asked=True).parts or house_number_in(said.text))
    if guess.is_for_staff or (guess.name in CHANGES and guess.name != name and said.has("about_order")):
        return False
    is_marked = (said.has("second_thought") or said.has("strikes_out")) and not said.is_a_question
    if is_marked and (said.order_number or said.has("other_order")) and not _takes_back(said, name):
        return True
    if name == "cancel_order":  # "Only the lamp", "but keep the vase"
        titles = Titles(dict(enumerate(transcript.titles())))
        return (
            (said.has("only") or said.has("keeps"))
            and bool(titles.find(said.words))
            and not said.is_a_question
        )
    if (
        name != "exchange"
        or blames_the_goods(said)
        or _takes_back(said, name)
        or guess.name == "change_address"
    ):
        return False
    is_a_recount = (said.has("correction") or said.has("both")) and bool(counts_in(said.words))
    return bool(wish_in(said.text)) or is_a_recount


def wants_money_instead(said: Utterance) -> bool:
    is_a_question = said.has("about_time") or said.has("options") or said.has("supposition")
    return wished_remedy(said) in ("refund", "store_credit") and not is_a_question


def _takes_back(said: Utterance, name: str) -> bool:
    if any(map(said.has, ("cancel_request", "as_it_was", "no_exchange"))) or said.is_only("never_mind"):
        return True
    if name == "cancel_order":  # On its card, a mere "cancel" may well mean yes.
        return said.has("keep_request") or (said.has("gives_up") and not said.has("says_cancel"))
    return said.has("gives_up") or (
        said.has("says_cancel") and not (said.has("about_order") or said.order_number)
    )


def _once_confirmed(said: Utterance, guess: Intent, name: str) -> Intent | None:
    if said.order_number or said.has("other_order") or guess.is_for_staff:
        return None
    if said.has("is_it_done") or said.has("what_next") or said.has("exchange_under_way"):
        return Intent("change.status")
    if _takes_back(said, name) and guess.name not in CHANGES.keys() - {"cancel_order"}:
        return Intent("change.undo")
    return None
