"""What is kept of a return when a message is not wholly understood, for the picker to start from."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from assistant.language.guided import lexicon
from assistant.language.guided.clauses import REASONS, Clause, Stance
from assistant.language.guided.named_goods import FITS, fit_in, is_plain, without
from assistant.language.guided.quantities import count_before, counts_in, counts_pieces
from assistant.language.guided.utterance import Utterance, heard

if TYPE_CHECKING:
    from assistant.language.guided.return_drafts import Claim


@dataclass
class Item:
    quantity: int | None = None
    reason: str | None = None
    fit: str | None = None


def start_over(claim: "Claim", said: Utterance) -> None:
    """No card follows from such a message, but what it leaves beyond doubt is not asked again."""
    named = claim.goods.named_in(said)
    meant = named - claim.goods.named_in(
        heard(" , ".join(each.text for each in said.clauses if _spares(each)))
    )
    earlier = _still_ticked(claim, said, named, meant)
    claim.subject = meant if named else claim.spoken_of()
    reasons = {claim.reason_for(line) for line in claim.items} or {claim.reason}
    fits = {claim.fit_for(line) for line in claim.items} or {claim.fit}
    _keep_untouched(claim, said, named)
    # A count that the message disputes must not come back ticked: a hurried customer would confirm it.
    recounted = set() if claim.goods.has_a_bare_count(said) else named  # "Two, not three, and the vase too."
    earlier = {
        line: item
        for line, item in earlier.items()
        if claim.lines[line]["returnable_quantity"] == 1 or not _is_recounted(line, recounted, said)
    }
    explained = _keep_reasons(claim, said)
    is_denied = any(clause.stance is Stance.EXCLUDED and _denies_a_reason(clause) for clause in said.clauses)
    if is_denied:
        reasons, fits = set(), {None}
    if told := [clause for clause in said.clauses if clause.reason]:
        is_shared = len(meant) < 2 or meant <= explained
        reasons = (reasons - {None}) | {
            each.reason
            if is_shared and _is_sure(claim, each) and not (named and _is_of_other_goods(claim, each))
            else None
            for each in told
        }
        fits = {fit for fit in FITS for each in told if lexicon.has(fit, each.text)} or fits
    elif said.has("never_came"):
        reasons = {"missing"}
    claim.reason = reasons.pop() if len(reasons) == 1 and len(fits) == 1 else None
    claim.fit = fits.pop() if claim.reason == "changed_mind" else None
    claim.ticks = earlier | _newly_ticked(claim, said, meant, earlier)
    for line in claim.ticks.keys() & (named or claim.ticks.keys()) if is_denied else ():
        claim.ticks[line] = Item(claim.ticks[line].quantity, claim.reason, claim.fit)
    for line in claim.ticks.keys() & explained:
        claim.ticks[line] = replace(claim.known[line], quantity=claim.ticks[line].quantity)
    claim.items, claim.unsettled, claim.is_a_wish, claim.is_unclear = {}, None, False, True


def _still_ticked(claim: "Claim", said: Utterance, named: set[int], meant: set[int]) -> dict[int, Item]:
    """What was on the card or the picker, less the goods that are now spared whole."""
    ticks = {
        line: Item(count, claim.reason_for(line), claim.fit_for(line))
        for line in claim.items
        if (count := claim.quantity(line))
    } or claim.ticks
    sparing = [clause for clause in said.clauses if _spares(clause) and not counts_in(clause.text.split())]
    spared = claim.goods.named_in(heard(" , ".join(clause.text for clause in sparing))) - meant
    is_a_swap = said.has("second_thought") and not (
        said.reason or said.has("addition") or said.has("likewise")
    )
    if (
        len(ticks) == 1
        and meant
        and named.isdisjoint(ticks)
        and (said.has("keeps") or is_a_swap)
        and not spared
    ):
        return {}  # "We'll keep it, but a bulb is dead", "my mistake, it's the gloves".
    if not ticks and spared and not meant and _returns_all_but(said):
        ticks = {line: Item(claim.lines[line]["returnable_quantity"]) for line in claim.returnable()}
    if meant and said.has("only") and not (said.reason or said.has("keeps") or counts_in(said.words)):
        spared = ticks.keys() - meant  # "Just the coat."
    return {line: item for line, item in ticks.items() if line not in spared}


def _newly_ticked(
    claim: "Claim", said: Utterance, meant: set[int], earlier: dict[int, Item]
) -> dict[int, Item]:
    """Goods that a clause names alone. A line of several units needs its count beside its name."""
    if earlier and not said.has("addition"):
        return {}  # They may be meant to replace the others.
    if any(clause.is_shortfall for clause in said.clauses):
        return {}  # They may be those that came.
    for clause, after in pairwise(said.clauses):
        if lexicon.has("keeps", after.text) and not claim.goods.find(after):  # "But I'll keep it."
            meant = meant - {line for match in claim.goods.find(clause) for line in match.lines}
    ticks: dict[int, Item] = {}
    for clause in said.clauses:
        words, matches = clause.text.split(), claim.goods.find(clause)
        if len(matches) != 1 or len(matches[0].lines) != 1 or clause.stance is Stance.SUPPOSED:
            continue
        (line,) = matches[0].lines
        is_claimed = len(meant) == 1 or (clause.stance is Stance.CLAIMED and said.reason != "wrong_item")
        is_listed = all(is_plain(word) or line in claim.goods.titles.lines_of(word) for word in words)
        is_listed = is_listed and clause.joint in ("et", "and") and bool(ticks)
        if line in meant - earlier.keys() and (is_claimed or is_listed):
            known = claim.known.get(line, Item())
            count = _count_in(claim, clause, line, matches[0].position, said) or known.quantity
            if count := replace(claim, items={line: Item(count)}).quantity(line):
                ticks[line] = replace(known, quantity=count)
    return ticks


def _count_in(claim: "Claim", clause: Clause, line: int, position: int, said: Utterance) -> int | None:
    words = clause.text.split()
    count = count_before(words, position)
    is_doubtful = clause.stance is Stance.BACKGROUND or said.has("one_more")
    is_doubtful = is_doubtful or lexicon.has("caveat", " ".join(words[:position])) or said.has("vague_count")
    if not count or is_doubtful or counts_pieces(words, claim.lines[line]["title"], count):
        return None
    return count if counts_in(said.words) in ([], [count]) else None


def _keep_untouched(claim: "Claim", said: Utterance, named: set[int]) -> None:
    """A message puts in doubt only what it speaks of: its goods, and of those the count or the reason."""
    for line, item in claim.items.items():
        claim.known[line] = Item(item.quantity, claim.reason_for(line), claim.fit_for(line))
    touched = named or set(claim.known)
    claim.certain = (claim.certain | claim.items.keys()) - touched
    if said.has("only") or said.has("the_rest") or not named <= claim.known.keys():
        claim.certain = set()
    for line in touched & claim.known.keys():
        if _is_recounted(line, named, said) or said.has("everything") or said.has("solved"):
            claim.known[line].quantity = None
        if any(clause.reason or _denies_a_reason(clause) for clause in said.clauses):
            claim.known[line].reason = claim.known[line].fit = None


def _is_recounted(line: int, named: set[int], said: Utterance) -> bool:
    has_a_count = counts_in(said.words) or said.has("one_more") or said.has("vague_count")
    ends_on_one = any(clause.text.endswith((" un", " une")) for clause in said.clauses)  # "J'en garde une."
    return bool(has_a_count or ends_on_one) and (line in named or not named)


def _keep_reasons(claim: "Claim", said: Utterance) -> set[int]:
    """A reason belongs to the goods of its own clause. Returns their lines."""
    explained = set()
    for clause in (each for each in said.clauses if _is_sure(claim, each)):
        matches = claim.goods.find(clause)
        if clause.reason and not clause.is_shortfall and len(matches) == 1 and len(matches[0].lines) == 1:
            item = claim.known.setdefault(line := matches[0].lines[0], Item())
            is_contradicted = line in explained and item.reason != clause.reason
            item.reason, item.fit = None if is_contradicted else clause.reason, fit_in(clause.text)
            explained.add(line)
    doubts = ("second_thought", "solved", "gives_up", "no_return", "caveat", "vague_count", "one_more")
    unexplained = " ".join(without(REASONS, said.normalized.split()))
    if said.reason != "wrong_item" and not any(lexicon.has(cue, unexplained) for cue in doubts):
        claim.certain |= explained
    return explained


def _is_of_other_goods(claim: "Claim", clause: Clause) -> bool:
    """In "the jacket is red, and the shoes are too tight", the size says nothing of the jacket."""
    names_goods = any(map(lexicon.is_good, clause.text.split()))
    return names_goods and not claim.goods.find(clause)


def _is_sure(claim: "Claim", clause: Clause) -> bool:
    """Not of a fault that may be the box's, nor of "the lamp is missing a screw"."""
    text = lexicon.cue("from_the_parcel").sub("", clause.text)
    if clause.is_shortfall or clause.stance is not Stance.CLAIMED:
        return clause.stance is Stance.CLAIMED
    if clause.reason == "changed_mind" and lexicon.has("second_thought", clause.text):
        return lexicon.has("changed_mind", lexicon.cue("second_thought").sub("", clause.text))
    words = without(REASONS, text.split())
    is_loose = not all(is_plain(word) or claim.goods.titles.lines_of(word) for word in words)
    return not lexicon.has("wrapping", text) and not (clause.reason == "missing" and is_loose)


def _returns_all_but(said: Utterance) -> bool:
    return any(
        lexicon.has("everything", wish.text)
        and lexicon.has("give_back", wish.text)
        and wish.stance is Stance.CLAIMED
        and lexicon.cue("exception").match(after.text)
        for wish, after in pairwise(said.clauses)
    )


def _spares(clause: Clause) -> bool:
    is_dropped = lexicon.has("spares", clause.text) or lexicon.has("gives_up", clause.text)
    return clause.stance is Stance.EXCLUDED or (is_dropped and not clause.reason)


def _denies_a_reason(clause: Clause) -> bool:
    return not clause.reason and any(lexicon.has(reason, clause.text) for reason in REASONS)
