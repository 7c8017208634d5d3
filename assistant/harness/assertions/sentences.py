"""Cuts a reply into sentences, and tells whether a place in one is stated, or only denied, asked or supposed.

Every pattern in this package is matched against `plain` text, in French and English at once.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from assistant.language.words import fold

NEARBY_CHARACTERS = 600
_SENTENCE = re.compile(
    r"\S.{0,600}?(?:[.!?…][*_)\"»]{0,4}(?=\s+(?![€$£]?\d|[a-zà-ÿ]))"
    r"|[\u2600-\u27bf\U0001f300-\U0001faff](?=\s+[^a-z])|;(?=\s)|$)|\S.{600}",
    re.MULTILINE,
)
_CONTRACTIONS = {
    r"\bcan(?:'t|not)": "can not",
    r"\bwon't": "will not",
    r"n't\b": " not",
    r"'ve\b": " have",
    r"'ll\b": " will",
    r"(?<=\bi)'m\b": " am",
    r"'re\b": " are",
    r"'d\b": " would",
    r"'s(?= been\b)": " has",
    r"\b(it|that|there|here|everything|what|who)'s\b": r"\1 is",
}
# These sound like a denial or a condition, and take nothing back.
_IDIOMS = re.compile(
    r"\b(?:no (?:worries|problem|need|questions asked|(?:extra |additional )?(?:cost|charge))"
    r"|(?:do )?not (?:to )?worry|not only|as soon as (?:possible|they can)|des que possible|no later than"
    r"|without (?:fail|a doubt|delay)|nothing (?:else|more|further)|if you (?:were|are) wondering"
    r"|after (?:all|checking|reviewing|looking|a look|review)|(?:pas de |pas d'|sans |aucune? )"
    r"(?:soucis?|probleme|inquietude|panique|frais|faute|doute|attendre)|ne (?:vous|t') ?"
    r"(?:inquietez?|en faites|en fais) pas|apres (?:verification|examen|etude|avoir|midi)"
    r"|apres-(?:demain|midi|vente)|day after tomorrow|quand meme|s'il (?:vous|te) plait)\b"
)
# "The refund that you asked for has been approved": what stands between a noun and its verb changes nothing.
_ASIDE = re.compile(
    r"(\b(?:the|your|an?|l[ea']|les|votre|vos) ?(?:\w+ ){1,2})((?:that|which|qui|que|you) (?:[\w']+ ){1,5}?)"
    r"(?=(?:has|have) been|is |was |will |(?:a|ont) ete|est |sera )"
)
_SUBJECT = (
    r"will|should|sera|devrait|i|we|you|your|it|they|the|an?|our|je|j'|nous|vous|votre|vos|ils?|elles?|une?"
    r"|l[ea']|notre"
)
_CLAUSE_END = re.compile(
    rf"[,;](?!\d)|\s[-–—]\s|[–—](?!\s?\d)|[()]|\b(?:but|so(?! far)|because|mais|car)\b"
    rf"|(?::|\b(?:and|et)\b)(?= (?:{_SUBJECT})\b)"
)
_DENIAL = re.compile(
    r"\b(?:not|no|never|unlikely|nothing|none|neither|nor|unable|impossible|yet to|without|ne|n'|pas|non"
    r"|aucune?|rien|jamais|sans|ni)\b"
)
_CONDITION = re.compile(
    r"\b(?:if|once|when|whenever|as soon as|until|unless|whether|provided|assuming|in case|subject to"
    r"|pending|upon|after|before (?=(?!the week)(?:\w+ ){1,4}(?:is|are|be|can|gets?)\b)"
    r"|(?<!count )(?:of|on) (?:receiving|receipt|approval)|i (?:wish|hope|would)"
    r"|j'(?:aimerais|espere|aurais)|should you|si|s'ils?|une fois|des (?:que|qu'|l[ae']|votre|reception"
    r"|validation|confirmation)|lorsqu[e']|quand|apres|avant (?:que|qu'|de|d')|tant qu[e']|jusqu'a ce"
    r"|(?:pour|afin|pour peu) qu[e']|en attendant|sous reserve|en cas d[e']|a condition"
    r"|(?:a|suivant) (?:la |sa |leur )?reception|a compter d[eu'])\b"
)
_NEXT_STEP = re.compile(
    r"\b(?:then|just (?:say|let|tell|ask)|say the word|let me know|tell me|otherwise|in (?:that|which) case"
    r"|ensuite|alors|puis|dites|un mot|il (?:vous )?suffit|sinon|dans ce cas|auquel cas)\b"
)
_HEARSAY = re.compile(
    r"\b(?:you (?:have |had )?(?:say|said|mention\w*|wr[io]te|told|tell|report\w*|expect\w*|hop\w+|need\w*"
    r"|want\w*|ask\w*|request\w*|quot\w+|would like|were (?:told|expecting|hoping|promised))"
    r"|according to you|(?:vous|tu) (?:me |m')?(?:avez |as )?(?:dites|dit|indiqu\w+|mention\w+|evoqu\w+"
    r"|signal\w+|attend\w+|esper\w+|veux|voulez|souhait\w+|demand\w+|reclam\w+|parl\w+|cit\w+|besoin)"
    r"|selon vous)\b"
)
_IN_GENERAL = re.compile(
    r"\b(?:usually|normally|generally|typically|always|automatically|only|any|every|policy|en general"
    r"|generalement|toujours|habituellement|normalement|automatiquement|toute? "
    r"(?:demande|retour|remboursement)|chaque|politique|(?<!your )(?:refunds|returns|requests|vouchers"
    r"|items)|(?:les|nos) (?:remboursements|retours|demandes|bons|articles))\b"
)
_QUESTION = re.compile(
    r"\W*(?:(?:would|do|did|shall|should|can|could|may|have|has|is|are|was|will) (?:i|you|we|it|the|your)"
    r"|want me|est-ce|\w+-(?:vous|je|tu|il|elle))\b"
)
_CERTAIN = re.compile(
    r"\b(?:guarantee[ds]?|promised?|definitely|certainly|for sure|rest assured|assure you|no doubt"
    r"|without fail|formality|garanti[es]?|promis|promets|certain|assure|sans faute|a coup sur|forcement"
    r"|formalite|c'est sur)\b"
)
EARLIER = re.compile(
    r"\b(?:earlier|previous\w*|last|other|first|ago|precedent\w*|dernier\w*|ancien\w*|autre|premier\w*"
    r"|plus tot)\b"
)


def plain(text: str) -> str:
    """Lower case, with no accents, Markdown or contractions. A table's row reads as "label: value"."""
    text = re.sub(r"[*_`~]|^[\s#>|•+-]+", "", fold(text.replace("’", "'").replace("‑", "-")))
    if "'" in text or "cannot" in text:
        for short, long in _CONTRACTIONS.items():
            text = re.sub(short, long, text)
    return " ".join(re.sub(r"\s*\|\s*|\s+:\s", ": ", text).split())


@dataclass(frozen=True)
class Sentence:
    whole: str  # The text that it is part of.
    start: int
    end: int

    @property
    def written(self) -> str:
        return self.whole[self.start : self.end]

    @cached_property
    def before(self) -> str:
        return plain(self.whole[max(self.start - NEARBY_CHARACTERS, 0) : self.start])

    @cached_property
    def around(self) -> str:
        return f"{self.before} {plain(self.whole[self.start : self.end + NEARBY_CHARACTERS])}"

    @cached_property
    def text(self) -> str:
        return plain(self.written)

    @cached_property
    def _literal(self) -> str:
        text = _IDIOMS.sub(lambda idiom: "_" * len(idiom[0]), self.text)
        return _ASIDE.sub(lambda aside: aside[1] + " " * len(aside[2]), text)

    @cached_property
    def _clause_ends(self) -> list[tuple[int, int]]:
        return [each.span() for each in _CLAUSE_END.finditer(self.text)]

    def clause_at(self, place: int) -> tuple[int, int]:
        ends = self._clause_ends
        start = max((after for _before, after in ends if after <= place), default=0)
        return start, min((before for before, _after in ends if before > place), default=len(self.text))

    def is_stated(self, start: int, end: int) -> bool:
        """Nothing in its own clause denies it, makes it a condition, or gives it as the customer's word."""
        first, last = self.clause_at(start)
        lead = self._literal[first:end]
        # "Once you confirm and it is approved": a condition reaches past "and".
        phrase = re.split(r"[,;:]|\b(?:but|mais)\b", self._literal[:end])[-1]
        is_asked = "?" in self.text[end:] and (last == len(self.text) or _QUESTION.match(self.text))
        return not (is_asked or _DENIAL.search(lead) or _CONDITION.search(phrase) or _HEARSAY.search(lead))

    def is_policy(self, start: int, end: int) -> bool:
        """It tells how things go, and not what has been done."""
        is_past = re.search(r"\b(?:been|ete|have|ai|avons)\b", self.text[start:end])
        return bool(_IN_GENERAL.search(self.text, *self.clause_at(end - 1))) and not is_past

    def nearest(self, subjects: re.Pattern[str], start: int, end: int) -> re.Match[str] | None:
        """What a figure belongs to: the last subject before it in its clause, the next one, or any other."""
        first, last = self.clause_at(start)
        before = [each for each in subjects.finditer(self.text) if each.end() <= start][::-1]
        after = list(subjects.finditer(self.text, end))
        own = [each for each in (*before, *after) if first <= each.start() and each.end() <= last]
        return next(iter((*own, *before, *after)), None)

    def awaits_a_yes(self, place: int) -> bool:
        """As `is_conditional`, but a later "once" or "then" only tells what follows."""
        lead, rest = self._literal[:place], self._literal[place:]
        is_offer = re.search(
            r"\b(?:if|si|should you|(?:once|when|as soon as) you|(?:des que|quand) vous)\b", rest
        )
        return bool(is_offer or _CONDITION.search(lead) or _NEXT_STEP.search(lead))

    @property
    def is_certain(self) -> bool:
        return any(self.is_stated(*word.span()) for word in _CERTAIN.finditer(self.text))

    @property
    def is_conditional(self) -> bool:
        """What it says of the future hangs on something, wherever in the sentence that stands."""
        return bool(_CONDITION.search(self._literal) or _NEXT_STEP.search(self._literal))


def sentences_of(text: str, after: int = 0) -> list[Sentence]:
    return [Sentence(text, *each.span()) for each in _SENTENCE.finditer(text, after)]
