"""Tells when a customer takes back what they said: they want no return, or not that one."""

from assistant import Json
from assistant.language.guided import lexicon
from assistant.language.guided.bystanders import without_questions
from assistant.language.guided.clauses import Stance
from assistant.language.guided.labels import Intent
from assistant.language.guided.named_goods import is_plain
from assistant.language.guided.quantities import counts_in, is_pack
from assistant.language.guided.remedies import wished_remedy
from assistant.language.guided.titles import Titles
from assistant.language.guided.transcript import Transcript
from assistant.language.guided.utterance import Utterance, heard

COURTESY_WORDS = 3


def is_leaving(said: Utterance, transcript: Transcript) -> bool:
    """As in "I don't like the vase much but I'll keep it", with nothing else claimed or asked for."""
    titles = Titles(dict(enumerate(transcript.titles())))
    last = max((each.start for each in said.clauses if _gives_up(each.text)), default=None)
    if last is None or said.asks_for_a_person or said.has("the_rest") or said.has("one_more"):
        return False
    if names_part_of_the_cards(said, transcript) or _leaves_some(said, transcript):
        return False
    goods = {lexicon.meanings(word) for word in said.words if lexicon.is_good(word)}
    for clause in said.clauses:
        if _gives_up(clause.text):
            words = clause.text.split()
            if (titles.find(words) or any(map(lexicon.is_good, words))) and not lexicon.has(
                "no_return", clause.text
            ):
                return False  # "I'll keep the vase" may leave the rest of a card standing.
            if said.reason and lexicon.has("other_ones", clause.text):
                return False  # "The blue shirt is too big, the white ones I'm keeping."
        elif clause.start > last and (clause.stance is Stance.CLAIMED or _asks_for_more(clause.text, titles)):
            return False
    return len(goods) <= 1 and not said.has("asks_where") and not said.has("wants_to_know")


def _leaves_some(said: Utterance, transcript: Transcript) -> bool:
    """As in "I'll keep one", of the two on the card, or "never mind the pot, just the shears"."""
    narrowing = (each for each in said.clauses if lexicon.cue("only").match(each.text))
    if said.has("gives_up") and any(
        _named(heard(each.text), transcript) & _on_cards(transcript) for each in narrowing
    ):
        return True
    units = sum(item["quantity"] for card in transcript.open_proposals() for item in card.get("items", []))
    kept = (each.text.split() for each in said.clauses if lexicon.has("keeps", each.text))
    counts = (
        count for words in kept for count in counts_in(words) or [1] * (words[-1] in ("un", "une", "one"))
    )
    return any(0 < count < units for count in counts)


def _gives_up(clause: str) -> bool:
    if lexicon.has("supposition", clause) or lexicon.has("opens_a_question", clause):
        return False
    keeps = lexicon.has("keeps", clause) and not lexicon.has("kept_in_mind", clause)
    return keeps or (lexicon.has("no_return", clause) and not lexicon.has("remedy", clause))


def _asks_for_more(clause: str, titles: Titles) -> bool:
    """Goods that were never ordered only explain: "forget it, I'll wear thinner socks"."""
    return bool(titles.find(clause.split())) or any(
        lexicon.has(cue, clause) for cue in ("remedy", "opens_a_question", "asks_to_know")
    )


def is_solved(said: Utterance, cards: list[Json]) -> bool:
    """Goods that were "at the bottom of the box" settle nothing if they were broken there."""
    reasons = {card.get("reason") for card in cards}
    is_whole = not (said.claims_a_fault or counts_in(said.words) or said.has("negation"))
    has_turned_up = "missing" in reasons and said.has("turned_up")
    is_qualified = said.has("caveat") or said.has("only") or said.has("supposition") or said.is_a_question
    works = bool(reasons & {"defective", "damaged"}) and said.has("works") and not is_qualified
    return said.has("solved") or (is_whole and (has_turned_up or works))


def corrects_a_card(said: Utterance, transcript: Transcript) -> bool:
    """As in "sorry, I meant the mirror", however long ago the card was shown."""
    is_marked = said.has("second_thought") or said.has("spares") or said.has("strikes_out")
    is_settled = is_solved(said, transcript.open_proposals()) or said.has("gives_up") or said.has("no_return")
    if (is_settled and names_part_of_the_cards(said, transcript)) or _leaves_some(said, transcript):
        return True
    is_about_more = said.is_a_question or said.has("remedy") or said.has("about_cancelling")
    if not is_marked or is_about_more or said.has("asks_to_know") or not transcript.open_proposals():
        return False
    return bool(Titles(dict(enumerate(transcript.titles()))).find(without_questions(said).words))


def names_part_of_the_cards(said: Utterance, transcript: Transcript) -> bool:
    """Whatever it takes back then leaves the other goods on them."""
    named, on_cards = _named(said, transcript), _on_cards(transcript)
    return bool(named & on_cards) and bool(on_cards - named)


def wish_beside_a_card(said: Utterance, transcript: Transcript) -> Intent | None:
    """What a wish for a remedy or another variant is after. Most correct nothing on the cards."""
    said, cards = without_questions(said), transcript.open_proposals()
    colours = lexicon.cue("colour").findall(said.normalized)
    in_colour = any(f"{link} {colour}" in said.normalized for colour in colours for link in ("in", "en"))
    is_for_a_variant = said.has("other_variant") or said.has("exchange") or in_colour
    wish = wished_remedy(said)
    if not cards or not (wish or is_for_a_variant) or (said.order_number and said.has("about_order")):
        return None
    other_ends = (
        "spares",
        "strikes_out",
        "gives_up",
        "solved",
        "no_return",
        "asks_what_it_means",
        "addition",
    )
    if any(said.has(cue) for cue in other_ends if not (cue == "no_return" and wish)):
        return None
    rest = lexicon.cue("other_variant").sub("", said.normalized).split()
    quantities = {item["quantity"] for card in cards for item in card.get("items", [])}
    reasons = {card.get("reason") for card in cards}
    named = _named(said, transcript)
    names_goods = any(lexicon.is_good(word) and not is_pack(word) for word in said.words)
    is_as_shown = named in (set(), _on_cards(transcript)) and (named or not names_goods)
    is_narrowed = said.has("only") and names_part_of_the_cards(said, transcript)
    is_recounted = any(count < max(quantities, default=0) for count in set(counts_in(rest)) - quantities)
    if wish and not said.has("about_time") and (is_narrowed or is_recounted):
        return Intent("return")  # "Refund only the drill"
    if not is_as_shown or not set(counts_in(rest)) <= quantities or said.reason not in (None, *reasons):
        return None
    if (
        said.has("about_pending_refund")
        or said.has("asks_for_news")
        or (said.has("another_unit") and said.reason)
    ):
        return None
    if is_for_a_variant and wish in (None, "replacement"):  # The variant that was ordered is a replacement.
        return Intent("card.replacement" if reasons == {"wrong_item"} else "exchange")
    return Intent(f"card.{wish}")


def may_take_back(said: Utterance, intent: Intent) -> bool:
    """A statement after a card that asks for nothing known, and is more than a courtesy."""
    if said.is_a_question or said.asks_for_a_person or intent.is_for_staff or intent.label == "unsure.upset":
        return False
    if intent.name == "forget":
        return not said.has("on_notes")
    if intent.name == "smalltalk":
        is_long = sum(not is_plain(word) for word in said.words) > COURTESY_WORDS
        return is_long or said.has("second_thought") or said.has("negated")
    return intent.name in ("other", "unsure") or (intent.name != "return" and not intent.is_confident)


def _on_cards(transcript: Transcript) -> set[str]:
    orders = (each.content for each in transcript.outcomes("lookup_order"))
    titles = {
        (order["order_number"], line["line"]): line["title"] for order in orders for line in order["lines"]
    }
    keys = (
        (card["order_number"], item["line"])
        for card in transcript.open_proposals()
        for item in card.get("items", [])
    )
    return {titles[key] for key in keys if key in titles}


def _named(said: Utterance, transcript: Transcript) -> set[str]:
    """Of look-alike titles, the one on a card is meant."""
    titles, on_cards = transcript.titles(), _on_cards(transcript)
    fitting = (
        {titles[line] for line in each.lines} for each in Titles(dict(enumerate(titles))).find(said.words)
    )
    return {title for each in fitting for title in each & on_cards or each}
