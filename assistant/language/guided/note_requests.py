"""Finds in a message a sentence to keep as a note.

There are endless ways not to mean a preference, so none is listed. A sentence is kept only if it is the whole
message, but for courtesies and requests that name their own order or goods. Beside anything else, the
customer is asked. So they are whenever a sentence asks to be remembered, or speaks for the future, whatever
else it holds.
"""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from assistant.language.guided import lexicon
from assistant.language.guided.assent import accepts
from assistant.language.guided.plain_words import fold
from assistant.language.guided.transcript import Exchange
from assistant.language.guided.utterance import Utterance, heard
from assistant.language.guided.wording import filled_in
from assistant.language.sentences import whole_sentences

NAME = re.compile(
    r"(?i:(?:call me|address me as|i go by|m['’]appeler|appele[zr][ -]moi|appelle[ -]moi)) "
    r"((?:(?:M|Mme|Mrs?|Ms|Dr)\.? )?[^\W\d_][\w-]+(?: [A-Z][\w-]+)?)"
)
CLAUSE_END = re.compile(
    r"[,;:] | [-–—] |\b(?=(?:and|but|so|because|et|mais|donc|car|parce qu\w*)\b)", re.IGNORECASE
)
# Quotation marks, brackets, dots of suspension and most emoji change what the words mean.
PLAIN_SIGNS = re.compile(r"(?!.*\.\.)[\w\s,;:.!?'’@+°–—🙂😊🙏-]*")
MOST_SENTENCES = 30
MOST_CLAUSES = 10
REMARK_WORDS = 12


@dataclass(frozen=True)
class Note:
    text: str  # A whole sentence.
    is_requested: bool  # Or else only stated.
    is_sure: bool = True  # Or else the customer is asked first.
    others: tuple[str, ...] = ()  # The message's further preferences, to be named as left.


def note_in(exchange: Exchange, before: Exchange, *, may_ask: bool) -> tuple[Note | None, str]:
    """As `split_note`, for a message that may be the answer to "shall I keep this?"."""
    said = heard(exchange.text)
    agrees = said.is_only("agreement") or said.is_only("keep_it") or accepts(said)
    if agrees and (offered := filled_in("offer_note", before.answer).get("note")):
        asked, _ = split_note(before.text)
        agreed = Note(offered, is_requested=True, others=asked.others if asked else ())
        return agreed, said.text if said.has("about_action") or "?" in said.text else ""
    note, rest = split_note(exchange.text)
    is_a_threat = said.has("takes_it_back") and said.has("reproach")
    if note and (note.is_sure or (may_ask and not is_a_threat)):
        return note, rest
    return _wished_for(exchange.text, before.text) or (None, exchange.text)


def _wished_for(text: str, earlier: str) -> tuple[Note, str] | None:
    """The sentence to offer to someone who wants something remembered, and their other requests."""
    sentences = whole_sentences(text)[:MOST_SENTENCES]
    wish = next(filter(_is_a_wish, sentences), None)
    if not wish or heard(text).has("takes_it_back"):
        return None
    requests = [each for each in sentences if each != wish and _stands_alone(each)]
    requests += [
        each for each in _clauses(wish) if _is_about_an_order(heard(each)) and not heard(each).has("on_file")
    ]
    # "Just remember it" points to another sentence, of this message or of the one before.
    candidates = [wish, *sentences, *whole_sentences(earlier)[:MOST_SENTENCES]]
    if not _only_points(wish):
        return Note(wish, is_requested=True, is_sure=False), "\n".join(requests)
    meant = (each for each in candidates if heard(each).has("preference_subject") and not _only_points(each))
    found = next((each for each in meant if not _is_about_an_order(heard(each))), None)
    return (Note(found, is_requested=True, is_sure=False), "\n".join(requests)) if found else None


def _is_a_wish(sentence: str) -> bool:
    said = heard(sentence)
    is_an_inquiry = said.is_a_question and not (said.has("polite_request") or said.has("asks_a_favour"))
    if is_an_inquiry or said.has("about_forgetting") or said.has("reported") or said.has("irony"):
        return False
    if said.has("on_file") and not (said.has("about_money") or said.has("remedy")):
        return True
    wishes = [heard(each) for each in _clauses(sentence) if not _is_about_an_order(heard(each))]
    if any(each.has("asks_to_note") for each in wishes):
        return not said.has("in_the_past") or said.has("for_the_future")
    if said.reason and not said.has("as_a_rule") and said.has("next_time"):
        return False  # "Pack it better next time" is a reproach.
    is_lasting = any(each.has("for_the_future") or each.has("as_a_rule") for each in wishes)
    is_a_wish = said.has("wants") and not said.has("next_time")
    return is_lasting and (is_a_wish or any(each.has("preference_subject") for each in wishes))


def _only_points(sentence: str) -> bool:
    said = heard(sentence)
    return said.has("note_it") and not said.has("preference_subject")


@lru_cache(maxsize=256)
def split_note(text: str) -> tuple[Note | None, str]:
    """The note, if there is one, and the rest of the message."""
    lines = unicodedata.normalize("NFC", text).splitlines()
    sentences = [sentence for line in lines for sentence in whole_sentences(line)]
    found = {each: parts for each in sentences[:MOST_SENTENCES] if (parts := _note_in(each))}
    stated = [each for each in found if not _is_for_one_order(each, sentences)]
    if not stated:
        return None, text
    # "Actually no, I prefer phone" takes the place of what came before it.
    start = max((i for i, each in enumerate(stated) if heard(each).has("second_thought")), default=0)
    note, *others = (found[each][0] for each in stated[start:])
    pieces = (piece for each in sentences for piece in (found[each][1:] if each in stated else [each]))
    rest = [each for each in pieces if each and not _is_plain(each)]
    if note.is_sure and len(stated) == 1 and all(map(_names_its_own_case, rest)):
        return note, "\n".join(rest)
    remarks = [each for each in rest if not _stands_alone(each)]
    is_brief = len(heard(" ".join(remarks)).words) <= REMARK_WORDS and "?" not in "".join(remarks)
    if not note.is_requested and not (is_brief and (note.is_sure or rest == remarks)):
        return None, text  # The message is about something else.
    # A few words, or a second thought, are about the note. Anything more is answered too.
    to_answer = (
        each for each in rest if each not in remarks or not (is_brief or heard(each).has("second_thought"))
    )
    return replace(note, is_sure=False, others=tuple(each.text for each in others)), "\n".join(to_answer)


def _is_for_one_order(sentence: str, sentences: list[str]) -> bool:
    """As "For order 1042, I prefer the locker" is."""
    if not (found := _note_in(sentence)):
        return False
    note, opening, closing = found
    if note.is_requested or heard(sentence).has("lasting"):
        return False
    beside = [closing, *(each for each in sentences if each != sentence)]
    names_one = any(heard(each).order_number and _is_a_request(each) for each in beside)
    opens_with_one = _is_a_request(opening) and not heard(opening).has("reported")
    return names_one or opens_with_one or bool(heard(closing).reason)


def _names_its_own_case(text: str) -> bool:
    """Whether each clause is a request that says which order or goods, and so cannot be about the note."""
    clauses = [heard(each) for each in _clauses(text) if not _is_plain(each)]
    return _stands_alone(text) and all(_names_a_case(each) and _asks(each) for each in clauses)


def _stands_alone(text: str) -> bool:
    """Whether it is a request to answer. "Cancel that" and "just for this return" may be about the note."""
    said = heard(text)
    if not _is_a_request(text) or said.has("reported"):
        return False
    may_take_it_back = said.has("about_cancelling") or said.has("second_thought")
    return _names_a_case(said) or said.asks_for_a_person or (_asks(said) and not may_take_it_back)


def _names_a_case(said: Utterance) -> bool:
    return bool(said.order_number) or said.names_goods or said.has("about_order")


def _asks(said: Utterance) -> bool:
    is_an_order = bool(_opens_with("about_action", said.text)) or said.has("wants") or said.has("give_back")
    return is_an_order or said.is_a_question or said.claims_a_fault or said.asks_for_a_person


def name_in(note: str) -> str | None:
    """The name by which a note says to call the customer. There is none in "don't call me Sam"."""
    for clause in _clauses(note):
        if not (_opens_with("call_me", clause) and (found := NAME.search(clause))):
            continue
        name = found[1]
        is_a_name = name[0].isupper() and not name.isupper()
        is_meant = not heard(note.replace(name, "")).has("not_so")
        if is_a_name and is_meant and fold(name.split()[0]) not in lexicon.word_set("not_names"):
            return name
    return None


def _note_in(sentence: str) -> tuple[Note, str, str] | None:
    """The note, and the requests that come before and after it in the sentence."""
    clauses = _clauses(sentence)
    starts = range(min(len(clauses), MOST_CLAUSES))
    start = next((index for index in starts if _opens_a_note(clauses[index:], sentence)), None)
    if start is None:
        return None
    end = next(
        (index for index in range(start + 1, len(clauses)) if _is_for_now(clauses[index])), len(clauses)
    )
    opening, stated, closing = (
        ", ".join(part) for part in (clauses[:start], clauses[start:end], clauses[end:])
    )
    is_polite = heard(stated).has("polite_request")
    if _is_for_now(stated) or ("?" in stated and not is_polite) or heard(opening).has("reported"):
        return None
    if closing and not _is_a_request(closing):  # "I prefer a call, just this time."
        return None
    if asked := _opens_with("remember_that", stated):
        content = Utterance(_past_lead_in(stated)[asked.end() :])
        if len(content.words) < 2 or content.has("in_the_past"):
            return None
        # "Please note that" and "don't forget to" open many a remark that is no note.
        is_meant = heard(stated).has("to_remember") or (
            content.has("preference_subject") and content.has("about_oneself")
        )
        is_rhetoric = content.has("reported") or content.has("reproach")
        is_requested = is_meant and not is_rhetoric and (not opening or _is_understood(opening))
        return Note(sentence, is_requested, is_sure=is_requested), opening, closing
    said = heard(stated)
    is_lasting = said.has("lasting") or not said.has("wish_of_the_moment")
    # "I don't want it delivered" chooses nothing.
    options = Utterance(lexicon.cue("any_delivery").sub("", said.normalized))
    is_a_choice = options.has("preference_subject") or said.has("lasting_fact") or said.has("call_me")
    is_sure = is_lasting and is_a_choice and _is_plain(stated)
    return Note(sentence, is_requested=False, is_sure=is_sure), opening, closing


def _opens_a_note(clauses: list[str], sentence: str) -> bool:
    clause, stated = clauses[0], ", ".join(clauses)
    if _opens_with("remember_that", stated) or _opens_with("lasting_fact", clause):
        return True
    if _opens_with("call_me", clause) and name_in(sentence):
        return True
    is_an_order = _opens_with("instruction", clause) and heard(sentence).has("lasting")
    return bool(is_an_order or _opens_with("preference", clause)) and heard(stated).has("preference_subject")


def _is_plain(text: str) -> bool:
    """Whether it is only courtesies, and clauses about a preference in words that can mean nothing else."""
    if not PLAIN_SIGNS.fullmatch(text) or ("?" in text and not heard(text).has("polite_request")):
        return False
    for clause in _clauses(text):
        if not (substance := _past_lead_in(clause)).strip(" .!"):
            continue
        if lexicon.has("afterthought", substance):
            return False
        # An allergen, a size or an hour may be any word, so a known subject stands in for it.
        said = Utterance(lexicon.cue("open_value").sub("allergic", substance))
        name = heard(name_in(clause) or "").words
        known = lexicon.word_set("preference_words")
        unknown = [word for word in said.words if word not in known and word not in name]
        is_about_it = (
            name or said.has("preference_subject") or said.has("lasting_fact") or said.is_only("lasting")
        )
        if not is_about_it or not all(lexicon.has("preference_subject", word) for word in unknown):
            return False
    return True


def _is_understood(text: str) -> bool:
    return _is_plain(text) or _is_a_request(text)


def _is_a_request(text: str) -> bool:
    said = heard(text)
    asks = said.is_a_question and (said.has("about_shopping") or said.names_goods or said.has("about_policy"))
    return asks or _is_about_an_order(said) or said.asks_for_a_person


def _is_for_now(text: str) -> bool:
    said = heard(text)
    cues = ("remedy", "this_time", "asks_for_more", "about_forgetting")
    return _is_about_an_order(said) or said.asks_for_a_person or any(map(said.has, cues))


def _is_about_an_order(said: Utterance) -> bool:
    # A call "instead of an e-mail" is no wrong item.
    is_a_choice = said.reason == "wrong_item" and said.has("instead_of") and not said.has("got")
    # Nor is "I no longer want calls" a change of mind.
    is_a_refusal = said.reason == "changed_mind" and said.has("preference_subject") and not said.names_goods
    complains = bool(said.reason) and not is_a_choice and not is_a_refusal
    names_one = bool(said.order_number) and not said.has("own_number")
    return complains or names_one or said.has("about_action") or said.has("give_back")


def _clauses(sentence: str) -> list[str]:
    return [clause.strip() for clause in CLAUSE_END.split(sentence) if clause.strip()]


def _opens_with(cue: str, text: str) -> re.Match[str] | None:
    return lexicon.cue(cue).match(_past_lead_in(text))


def _past_lead_in(text: str) -> str:
    """Normalized, without its opening "oh, and please"."""
    rest = heard(text).normalized
    while found := lexicon.cue("lead_in").match(rest) or lexicon.cue("polite_request").match(rest):
        rest = rest[found.end() :].lstrip(" ,:")
    return rest
