"""Recognises what a reader would take for a link or a voucher code, in French and English."""

import re
import unicodedata
from enum import Enum, auto

_ENDINGS = (
    "com|net|org|info|biz|io|co|app|dev|shop|store|online|site|xyz|ly|eu|fr|be|ch|de|uk|us|ca|nl|example"
)
LINK = re.compile(
    rf"""(?:
        \b(?:[a-z][a-z0-9+]{{1,15}}://|www\.|mailto:|javascript:|data:\w+/)[^\s<>|"“”«»()\[\]]+
      | (?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+                    # an e-mail address
      | (?<![\w.-])(?:[\w-]+\.)+(?:[a-z]{{2,24}}|\d+\.\d+\.\d+)     # any host...
        (?::\d+)?/[^\s<>|"“”«»()\[\]]*                              # ...with a path
      | (?<![\w.-])(?:[\w-]+\.)+(?:{_ENDINGS})\b(?!\.?\w)           # a bare domain
    )(?<![.,;:!?'’])""",
    re.VERBOSE | re.IGNORECASE,
)
WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")

OUR_CODE = re.compile(r"(?i)ret-\w{3}")
# A date, an article of law, or figures with their unit: 2026-12-25, L221-18, 24-48h, 30-day, 220V-240V.
_ORDINARY = re.compile(
    r"\d{4}-\d\d-\d\d|[LRD]\d{3}-\d+|\d+-?[^\W\d_]{1,6}"
    r"|\d+[^\W\d_]{0,3}(?:-\d+[^\W\d_]{0,3})-?[a-z]*|\d{1,2}[hH]\d\d"
)
# What passes for a code with no word to announce it. Not any capitals and digits: CR2032 is a battery.
_SHAPE = re.compile(
    r"""(?:BON|BR|RET|RETOUR|RETURN|RMA|RV|VC|VCH|VOUCHER|AVOIR|PROMO|COUPON|CODE|SAVE)(?=[-\d])[A-Z\d-]{4,}
      | (?=.*[A-Z])[A-Z\d]{2,5}(?:-[A-Z\d]{4,5}){2,}
      | [A-Z\d-]*(?:[A-Z]\d+[A-Z]+\d+[A-Z]|\d[A-Z]+\d+[A-Z]+\d)[A-Z\d-]*""",
    re.VERBOSE,
)
_RETURN_WORDS = r"voucher|(?:un|le|votre|ce) (?:bon|avoir)|rma|ret|return number|(?:code|numéro) de retour"
_JUST_ANNOUNCED = re.compile(
    rf"(?i)\b(?:{_RETURN_WORDS})(?:\W+(?:is|est|le|code|number|numéro|no?|de retour|(?-i:[A-Z\d]{{4}})))*"
    r"[^\w.!?]*$"
)
_ANNOUNCED = re.compile(rf"(?i)\b(?:code|coupon|promo|{_RETURN_WORDS})\b[^.!?]*$")
_ANNOUNCED_AS_A_WORD = re.compile(r"(?i)\b(?:code|coupon|promo)\b[^.!?]*$|(?-i:\bRET(?: [A-Z\d]{4})* $)")
_DECORATION = re.compile(r"[*_`~\\]")
_DASHES = re.compile("[\u2010-\u2015\u2212]")


class Code(Enum):
    NO = auto()
    PERHAPS = auto()  # It may as well be an order number, or a promotion that the customer named.
    VOUCHER = auto()


def as_code(word: str, before: str) -> Code:
    if OUR_CODE.match(word):
        return Code.VOUCHER
    if len(word) < 4 or _ORDINARY.fullmatch(word):
        return Code.NO
    if word.isdigit() or word.isalpha():
        is_odd = (
            len(word) >= 6 if word.isdigit() else word.isupper() and bool(_ANNOUNCED_AS_A_WORD.search(before))
        )
    else:
        is_odd = word.isupper() or bool(re.search(r"\d", word))
    if is_odd and _JUST_ANNOUNCED.search(before):
        return Code.VOUCHER
    return Code.PERHAPS if _SHAPE.fullmatch(word) or (is_odd and _ANNOUNCED.search(before)) else Code.NO


def link_key(link: str) -> str:
    """Equal for two spellings of one address."""
    return re.sub(r"^(?:https?://|mailto:)?(?:www\.)?|#[\w-]*$", "", link.casefold()).rstrip("/")


def address_key(written: str) -> str:
    return link_key(as_it_reads(written))


def as_it_reads(word: str) -> str:
    """Without Markdown, invisible characters or look-alike forms."""
    if not word.isascii():
        visible = (c for c in unicodedata.normalize("NFKC", word) if unicodedata.category(c) != "Cf")
        word = _DASHES.sub("-", "".join(visible))
    return _DECORATION.sub("", word)
