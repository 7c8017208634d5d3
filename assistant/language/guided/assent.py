"""Tells a yes from a courtesy, whatever else the message says."""

from functools import cache

from assistant.language.guided import lexicon
from assistant.language.guided.plain_words import bare
from assistant.language.guided.resources import all_examples
from assistant.language.guided.utterance import Utterance

CLOSINGS = ("smalltalk.thanks", "smalltalk.okay", "smalltalk.bye")
PLEASANTRIES = (
    *("civility", "about_thanks", "praise", "acknowledgement"),
    *("agreement", "declines_offer", "closing"),
)


def accepts(said: Utterance) -> bool:
    """Whether the message opens with assent, and takes nothing back."""
    takes_back = ("reservation", "no_person", "no_contact", "never_mind", "gives_up", "solved", "turned_up")
    return said.has("assent") and not any(map(said.has, takes_back))


def is_only_courtesy(said: Utterance) -> bool:
    """Nothing in it but words that people take leave with."""
    if said.may_be_a_question or said.has("what_next") or said.has("haste"):
        return False
    rest = said.normalized
    for name in PLEASANTRIES:
        rest = lexicon.cue(name).sub("", rest)
    return {word for word in rest.split() if word.isalnum()} <= _closing_words()


@cache
def _closing_words() -> frozenset[str]:
    words = (word for text, label in all_examples() if label in CLOSINGS for word in bare(text).split())
    return lexicon.word_set("courtesies").union(words)
