"""The words of a text as search compares them: stemmed, without accents, and with product codes whole."""

import re
from functools import lru_cache

import Stemmer

from orders.characters import without_accents

_FRENCH = """
    a ai aie as au aux avais avait avec avez avoir avons c ca ce ceci cela ces cet cette chez d dans de
    des donc dont du elle elles en es est et etaient etais etait ete etes etre eu il ils j je l la le les
    leur leurs lui m ma mais me mes moi mon n ne ni nos notre nous on ont ou par pas pour qu que quel
    quelle quelles quels qui quoi s sa se sera serait ses si soit sommes son sont suis sur t ta te tes toi
    ton tu un une vos votre vous y alors aussi bien deja encore tres tout tous toute toutes comme comment
    pourquoi peut peux peuvent pouvez puis pourrais pourriez veux voudrais aimerais souhaite savoir faut
    dois doit faire fais fait faites va vais bonjour bonsoir salut merci svp stp plait cordialement
"""
_ENGLISH = """
    a about also am an and any are as at be been being but by can cannot could d did didn do does doesn
    don dont for from had has have he her his how i if im in into is isn it its just ll m me my no not of
    on or our re s she should so some t than that the their them then there these they this those to us ve
    very was we were what which who why will with would you your want like know get got hello hi hey
    please pls thanks thank
"""
STOP_WORDS = {"fr": frozenset(_FRENCH.split()), "en": frozenset(_ENGLISH.split())}
_WORD = re.compile(r"[^\W_]+")
_JOINED = re.compile(r"[^\W_]+(?:[-_./][^\W_]+)*")
MAX_WORD_CHARACTERS = 40


def fold(text: str) -> str:
    """In lower case, without accents."""
    return without_accents(text.lower().replace("œ", "oe").replace("æ", "ae").replace("ß", "ss"))


def words(text: str) -> list[str]:
    return [word for word in _WORD.findall(fold(text)) if len(word) <= MAX_WORD_CHARACTERS]


def terms(text: str, language: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return [stem(word, language) for word in words(text) if word not in STOP_WORDS[language]]


def codes(text: str) -> list[str]:
    """What mixes letters and digits, without its separators: VX-200 is vx200, and never vx2000."""
    joined = ("".join(_WORD.findall(each)) for each in _JOINED.findall(fold(text)))
    return [
        each
        for each in joined
        if 3 <= len(each) <= MAX_WORD_CHARACTERS and re.search(r"\d", each) and re.search(r"[a-z]", each)
    ]


@lru_cache(maxsize=50_000)
def stem(word: str, language: str) -> str:
    if not word.isalpha():
        return word
    if language == "fr":
        # Accents are gone by now, and the stemmer knows these endings only with theirs.
        word = re.sub(r"(?<=\w{3})(?:ee?s?)$", "é", word)
    return fold(Stemmer.Stemmer(language).stemWord(word))  # One each time: it is not thread-safe.
