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
    from assistant.language.guided.return_drafts import ReturnDraft


@dataclass
class Item:
    quantity: int | None = None
    reason: str | None = None
    fit: str | None = None


def start_over(draft: "ReturnDraft", said: Utterance) -> None:
    """No card follows from such a message, but what it leaves beyond doubt is not asked again."""
    named = draft.goods.named_in(said)
    meant = named - draft.goods.named_in(
        heard(" , ".join(each.text for each in said.clauses if _spares(each)))
    )
    earlier = _still_ticked(draft, said, named, meant)
    draft.subject = meant if named else draft.spoken_of()
    reasons = {draft.reason_for(line) for line in draft.items} or {draft.reason}
    fits = {draft.fit_for(line) for line in draft.items} or {draft.fit}
    _keep_untouched(draft, said, named)
    # A count that the message disputes must not come back ticked: a hurried customer would confirm it.
    recounted = set() if draft.goods.has_a_bare_count(said) else named  # "Two, not three, and the vase too."
    earlier = {
        line: item
        for line, item in earlier.items()
        if draft.lines[line]["returnable_quantity"] == 1 or not _is_recounted(line, recounted, said)
    }
    explained = _keep_reasons(draft, said)
    is_denied = any(clause.stance is Stance.EXCLUDED and _denies_a_reason(clause) for clause in said.clauses)
    if is_denied:
        reasons, fits = set(), {None}
    if told := [clause for clause in said.clauses if clause.reason]:
        is_shared = len(meant) < 2 or meant <= explained
        reasons = (reasons - {None}) | {
            each.reason
            if is_shared and _is_sure(draft, each) and not (named and _is_of_other_goods(draft, each))
            else None
            for each in told
        }
        fits = {fit for fit in FITS for each in told if lexicon.has(fit, each.text)} or fits
    elif said.has("never_came"):
        reasons = {"missing"}
    draft.reason = reasons.pop() if len(reasons) == 1 and len(fits) == 1 else None
    draft.fit = fits.pop() if draft.reason == "changed_mind" else None
    draft.ticks = earlier | _newly_ticked(draft, said, meant, earlier)
    for line in draft.ticks.keys() & (named or draft.ticks.keys()) if is_denied else ():
        draft.ticks[line] = Item(draft.ticks[line].quantity, draft.reason, draft.fit)
    for line in draft.ticks.keys() & explained:
        draft.ticks[line] = replace(draft.known[line], quantity=draft.ticks[line].quantity)
    draft.items, draft.unsettled, draft.is_a_wish, draft.is_unclear = {}, None, False, True


def _still_ticked(draft: "ReturnDraft", said: Utterance, named: set[int], meant: set[int]) -> dict[int, Item]:
    """What was on the card or the picker, less the goods that are now spared whole."""
    ticks = {
        line: Item(count, draft.reason_for(line), draft.fit_for(line))
        for line in draft.items
        if (count := draft.quantity(line))
    } or draft.ticks
    sparing = [clause for clause in said.clauses if _spares(clause) and not counts_in(clause.text.split())]
    spared = draft.goods.named_in(heard(" , ".join(clause.text for clause in sparing))) - meant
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
        ticks = {line: Item(draft.lines[line]["returnable_quantity"]) for line in draft.returnable()}
    if meant and said.has("only") and not (said.reason or said.has("keeps") or counts_in(said.words)):
        spared = ticks.keys() - meant  # "Just the coat."
    return {line: item for line, item in ticks.items() if line not in spared}


def _newly_ticked(
    draft: "ReturnDraft", said: Utterance, meant: set[int], earlier: dict[int, Item]
) -> dict[int, Item]:
    """Goods that a clause names alone. A line of several units needs its count beside its name."""
    if earlier and not said.has("addition"):
        return {}  # They may be meant to replace the others.
    if any(clause.is_shortfall for clause in said.clauses):
        return {}  # They may be those that came.
    for clause, after in pairwise(said.clauses):
        if lexicon.has("keeps", after.text) and not draft.goods.find(after):  # "But I'll keep it."
            meant = meant - {line for match in draft.goods.find(clause) for line in match.lines}
    ticks: dict[int, Item] = {}
    for clause in said.clauses:
        words, matches = clause.text.split(), draft.goods.find(clause)
        if len(matches) != 1 or len(matches[0].lines) != 1 or clause.stance is Stance.SUPPOSED:
            continue
        (line,) = matches[0].lines
        is_claimed = len(meant) == 1 or (clause.stance is Stance.CLAIMED and said.reason != "wrong_item")
        is_listed = all(is_plain(word) or line in draft.goods.titles.lines_of(word) for word in words)
        is_listed = is_listed and clause.joint in ("et", "and") and bool(ticks)
        if line in meant - earlier.keys() and (is_claimed or is_listed):
            known = draft.known.get(line, Item())
            count = _count_in(draft, clause, line, matches[0].position, said) or known.quantity
            if count := replace(draft, items={line: Item(count)}).quantity(line):
                ticks[line] = replace(known, quantity=count)
    return ticks


def _count_in(draft: "ReturnDraft", clause: Clause, line: int, position: int, said: Utterance) -> int | None:
    words = clause.text.split()
    count = count_before(words, position)
    is_doubtful = clause.stance is Stance.BACKGROUND or said.has("one_more")
    is_doubtful = is_doubtful or lexicon.has("caveat", " ".join(words[:position])) or said.has("vague_count")
    if not count or is_doubtful or counts_pieces(words, draft.lines[line]["title"], count):
        return None
    return count if counts_in(said.words) in ([], [count]) else None


def _keep_untouched(draft: "ReturnDraft", said: Utterance, named: set[int]) -> None:
    """A message puts in doubt only what it speaks of: its goods, and of those the count or the reason."""
    for line, item in draft.items.items():
        draft.known[line] = Item(item.quantity, draft.reason_for(line), draft.fit_for(line))
    touched = named or set(draft.known)
    draft.certain = (draft.certain | draft.items.keys()) - touched
    if said.has("only") or said.has("the_rest") or not named <= draft.known.keys():
        draft.certain = set()
    for line in touched & draft.known.keys():
        if _is_recounted(line, named, said) or said.has("everything") or said.has("solved"):
            draft.known[line].quantity = None
        if any(clause.reason or _denies_a_reason(clause) for clause in said.clauses):
            draft.known[line].reason = draft.known[line].fit = None


def _is_recounted(line: int, named: set[int], said: Utterance) -> bool:
    has_a_count = counts_in(said.words) or said.has("one_more") or said.has("vague_count")
    ends_on_one = any(clause.text.endswith((" un", " une")) for clause in said.clauses)  # "J'en garde une."
    return bool(has_a_count or ends_on_one) and (line in named or not named)


def _keep_reasons(draft: "ReturnDraft", said: Utterance) -> set[int]:
    """A reason belongs to the goods of its own clause. Returns their lines."""
    explained = set()
    for clause in (each for each in said.clauses if _is_sure(draft, each)):
        matches = draft.goods.find(clause)
        if clause.reason and not clause.is_shortfall and len(matches) == 1 and len(matches[0].lines) == 1:
            item = draft.known.setdefault(line := matches[0].lines[0], Item())
            is_contradicted = line in explained and item.reason != clause.reason
            item.reason, item.fit = None if is_contradicted else clause.reason, fit_in(clause.text)
            explained.add(line)
    doubts = ("second_thought", "solved", "gives_up", "no_return", "caveat", "vague_count", "one_more")
    unexplained = " ".join(without(REASONS, said.normalized.split()))
    if said.reason != "wrong_item" and not any(lexicon.has(cue, unexplained) for cue in doubts):
        draft.certain |= explained
    return explained


def _is_of_other_goods(draft: "ReturnDraft", clause: Clause) -> bool:
    """In "the jacket is red, and the shoes are too tight", the size says nothing of the jacket."""
    names_goods = any(map(lexicon.is_good, clause.text.split()))
    return names_goods and not draft.goods.find(clause)


def _is_sure(draft: "ReturnDraft", clause: Clause) -> bool:
    """Not of a fault that may be the box's, nor of "the lamp is missing a screw"."""
    text = lexicon.cue("from_the_parcel").sub("", clause.text)
    if clause.is_shortfall or clause.stance is not Stance.CLAIMED:
        return clause.stance is Stance.CLAIMED
    if clause.reason == "changed_mind" and lexicon.has("second_thought", clause.text):
        return lexicon.has("changed_mind", lexicon.cue("second_thought").sub("", clause.text))
    words = without(REASONS, text.split())
    is_loose = not all(is_plain(word) or draft.goods.titles.lines_of(word) for word in words)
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
