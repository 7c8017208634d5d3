"""Recognises "This did not answer": the button under a quotation of the help, or the same in other words."""

import re

from assistant.language import words

MOST_WORDS = 14  # A longer message goes on to ask something, and is read for that.
_OBJECTION = re.compile(
    r"\b(?:(?:this|that|it|you|which|page|article)(?: \w+){0,2}? (?:not|didn t|doesn t|haven t|didnt|doesnt)"
    r"|^(?:not|didn t|doesn t|doesnt|does not))(?: really| quite)? (?:answer(?:ed|ing)?|help(?:ed|ful)?)\b"
    r"(?! (?:the phone|my (?:e ?mail|mail|call|message)))"
    r"|\b(?:not|isn t|wasn t) (?:what i (?:asked|was asking|meant|wanted to know)|my question)\b(?! for)"
    r"|\b(?:ca|cela|ceci|page|article)(?: \w+){0,2} (?:repond|repondu|aide|aidee?) (?:pas|en rien)\b"
    r"|\b(?:ca|cela|ceci) (?:\w+ ){1,3}pas (?:repondu|aidee?)\b"
    r"|\b(?:repond\w* pas|pas repondu) (?:\w+ ){0,2}a (?:ma|la) question"
    r"|\bpas (?:\w+ ){0,2}?(?:ma question|ce que je (?:vous )?(?:demande|demandais|voulais savoir))\b"
    r"|\bhors sujet\b|\b(?:rien a voir|aucun rapport) avec ma question"
)


def is_an_objection(text: str) -> bool:
    said = words.words(text[:500])
    return len(said) <= MOST_WORDS and bool(_OBJECTION.search(" ".join(said)))
