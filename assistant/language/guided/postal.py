"""Reads a postal address as people type it. The card shows what was read, and can be corrected.

An address is found by its street, or by its postcode and town, whatever surrounds it.
"""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache

from assistant.language.guided import lexicon
from assistant.language.guided.plain_words import fold, normalize
from assistant.language.guided.resources import load

MAX_CHARACTERS = 1000
MOST_TOWN_WORDS = 6
MOST_STREET_WORDS = 9
_NUMBER = r"\d{1,5}(?:[-/]\d{1,4})?(?: ?(?:bis|ter|quater)\b|[a-h]\b)?"
_WORD = r"[^\W_][\w'.-]*"
_BRITISH = r"[a-z]{1,2}\d[a-z\d]? ?\d[abd-hjlnp-uw-z]{2}"
_POSTCODE = re.compile(
    rf"(?<![\w#])(?:(?P<british>{_BRITISH})"
    r"|(?:(?:f|b|ch|l|d)-)?(?P<digits>\d{5}(?:-\d{4})?|\d\d \d{3}|\d{4}))"
    r"(?!\w| ?€|[.,/]\d| \d\d\b)"
)
# A full stop ends the address, unless it is that of "St." or "av.".
_BREAK = re.compile(r"[,;:\n!?()\"«»]| - |(?<!\bst)(?<!\bste)(?<!\bav)(?<!\bbd)(?<!\bapt)\.(?!\w)")


@dataclass(frozen=True)
class Typed:
    """The parts that a message gives, under the tool's names, and the message without any address."""

    parts: dict[str, str] = field(default_factory=dict)
    rest: str = ""

    @property
    def is_whole(self) -> bool:
        return {"address_1", "postcode", "city"} <= self.parts.keys()


@lru_cache(maxsize=256)
def read_address(text: str, *, is_asked: bool = False) -> Typed:
    """Of several, the last that is not said to be the old one. `is_asked`: any number may be a postcode."""
    if not is_asked and not re.search(r"\d", text):
        return Typed({}, text)
    head, text = text[:-MAX_CHARACTERS], text[-MAX_CHARACTERS:].replace("’", "'")
    reader = _Reader(text)
    streets = list(_pattern("street").finditer(reader.less_flats))
    found = []
    for street, following in zip(streets, [*streets[1:], None], strict=False):
        if not reader.is_taken(street.start()):
            found.append(reader.around(street, following.start() if following else len(text)))
    if not found or (is_asked and not any("postcode" in parts for _, parts in found)):
        loose = reader.without_street(is_asked=is_asked)
        found = [(start, loose | parts) for start, parts in found or [(0, {})]]
    new = [parts for start, parts in found if not (start and _is_old(reader.plain[:start]))]
    parts = max(reversed(new), key=lambda each: "postcode" in each, default={})
    if parts or is_asked or _pattern("flat").search(reader.plain):
        parts = reader.anywhere() | parts
    return Typed(parts, head + reader.rest() if parts else head + text)


def house_number_in(text: str) -> str | None:
    """As in "it's 27, not 72", where nothing else of the address is given."""
    found = _pattern("house_number").search(fold(text))
    return found[1] if found and not _pattern("flat_word").search(fold(text)) else None


def country_of(parts: dict[str, str], current: str) -> str | None:
    """As it is typed, or else as the postcode's shape and the order's own country suggest."""
    postcode, data = parts.get("postcode", ""), load("addresses")
    if "country" in parts:
        return parts["country"]
    if re.fullmatch(_BRITISH, postcode.lower()):
        return "GB"
    if "region" in parts or "-" in postcode:
        return "US"
    fitting = data["postcode_digits"].get(str(len(postcode)), "").split()
    by_town = _names("towns").get(fold(parts.get("city", "")))
    if by_town in fitting:
        return by_town
    if current in fitting:
        return current
    return "FR" if "FR" in fitting else None


class _Reader:
    """Matches on a copy without case or accents, of the same length, and gives the text as it was typed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.plain = "".join((fold(character) or " ")[0] for character in text).replace("\xa0", " ")
        self._taken: list[tuple[int, int]] = []
        # The 2 of "Flat 2, 14 Mill Lane" is no house number.
        self.less_flats = _pattern("flat").sub(lambda found: "," * len(found[0]), self.plain)

    def is_taken(self, position: int) -> bool:
        return any(start <= position < end for start, end in self._taken)

    def take(self, start: int, end: int) -> str:
        self._taken.append((start, end))
        return " ".join(self.text[start:end].split()).strip(" ,.-")

    def rest(self) -> str:
        return "".join(each for index, each in enumerate(self.text) if not self.is_taken(index))

    def around(self, street: re.Match[str], limit: int) -> tuple[int, dict[str, str]]:
        start, end = street.span()
        codes = (each for each in _POSTCODE.finditer(self.plain, end, limit) if self._is_a_postcode(each))
        code = next(codes, None)
        if street["open"]:  # "12 rue …" runs on to whatever ends it.
            end = self._street_end(end, code.start() if code else limit)
        parts = {"address_1": self.take(start, end)} | self._name_before(start)
        if code and len(self.plain[end : code.start()].split()) <= 2 * MOST_TOWN_WORDS:
            parts |= self._locality(code, end)
            street_words = parts["address_1"].split()
            if "city" not in parts and len(street_words) > 3:  # "10 rue Pasteur Paris 75015"
                parts |= {"address_1": " ".join(street_words[:-1]), "city": street_words[-1]}
        elif town := _pattern("in_town").match(self.plain, end, limit):
            parts |= self._town_from(town.end())
        return start, parts

    def without_street(self, *, is_asked: bool) -> dict[str, str]:
        """A postcode and its town. What stands before them in an answer is a street of no known kind."""
        for code in reversed(list(_POSTCODE.finditer(self.plain))):
            before = self.plain[: code.start()]
            is_announced = is_asked or code["british"] or _pattern("postcode").search(before)
            if (
                not is_announced
                or not self._is_a_postcode(code)
                or _is_old(before)
                or self.is_taken(code.start())
            ):
                continue
            pieces = self._pieces(0, code.start()) if is_asked and not self._taken else []
            parts = self._locality(code, pieces[-1][0] if pieces else code.start())
            free = [span for span in pieces if not self.is_taken(span[0]) and not self._is_talk(*span)]
            numbered = [span for span in free if re.search(r"\d", self.plain[slice(*span)])]
            return parts | ({"address_1": self.take(*(numbered or free)[-1])} if free else {})
        return {}

    def anywhere(self) -> dict[str, str]:
        """A flat, a name or a country, which people also give in a sentence of its own."""
        flats = _pattern("flat").finditer(self.plain)
        lines = [self.take(*each.span()) for each in flats if not self.is_taken(each.start())]
        parts = {"address_2": ", ".join(lines)} if lines else {}
        if named := _pattern("name").search(self.plain):
            parts |= {"name": town["city"]} if (town := self._town_from(named.end())) else {}
        for found in _pattern("country").finditer(self.plain):
            if not self.is_taken(found.start()) and not _is_old(self.plain[: found.start()]):
                parts["country"] = _names("countries")[found[0]]
        return parts

    def _is_a_postcode(self, code: re.Match[str]) -> bool:
        before = self.plain[max(0, code.start() - 30) : code.start()]
        if len(code[0]) == 4 and _pattern("date").search(before):
            return False
        return not (lexicon.has("before_order_number", before) or _pattern("other_number").search(before))

    def _street_end(self, start: int, limit: int) -> int:
        ends = (each.search(self.plain, start, limit) for each in (_BREAK, _pattern("street_end")))
        end = min((each.start() for each in ends if each), default=limit)
        words = list(re.finditer(r"\S+", self.plain[start:end]))[:MOST_STREET_WORDS]
        end = start + (words[-1].end() if words else 0)
        number = re.match(r", ?\d{1,3}[a-h]?(?=[ ,\n]+\d{4} )", self.plain[end:])  # "Rue Haute, 12, 1000"
        return end + (number.end() if number else 0)

    def _locality(self, code: re.Match[str], start: int) -> dict[str, str]:
        """The town follows the postcode on the Continent, and precedes it in Britain and America."""
        postcode = self.take(*code.span(code.lastgroup or 0)).upper()
        parts = {"postcode": postcode if code["british"] else postcode.replace(" ", "")}
        if prefix := self.plain[code.start() : code.start(code.lastgroup or 0)].strip("-"):
            parts["country"] = load("addresses")["prefixes"][prefix]
        end = code.start()
        state = re.search(r"[ ,]([A-Za-z]{2}),? *$", self.text[start:end])
        if state and len(postcode) >= 5 and not code["british"] and _is_a_state(state[1]):
            parts["region"], end = self.take(start + state.start(1), end).upper(), start + state.start()
        for flat in _pattern("flat").finditer(self.plain, start, end):
            start = flat.end()
        before = [span for span in self._pieces(start, end) if not self._is_talk(*span)]
        comes_first = before and (code["british"] or "region" in parts)
        if town := {} if comes_first else self._town_from(code.end()):
            return parts | town | ({"address_2": self.take(*before[0])} if before and start else {})
        if before:
            start, end = before[0 if comes_first else -1]
            lead = _pattern("in_town").match(self.plain, max(0, start - 1), end)
            parts["city"] = self.take(lead.end() if lead else start, end)
        return parts

    def _town_from(self, start: int) -> dict[str, str]:
        """Up to the first word that belongs to a sentence. If it has capitals, these tell where it ends."""
        found = re.compile(rf"[ ,\n-]*(?:a )?((?:{_WORD} ?){{1,{MOST_TOWN_WORDS}}})").match(self.plain, start)
        if not found:
            return {}
        start, end = found.span(1)
        stops = (each.search(self.plain, start, end) for each in (_BREAK, _pattern("town_end")))
        end = min((each.start() for each in stops if each), default=end)
        words = self.text[start:end].split()
        if words and words[0][0].isupper():
            while words[-1][0].islower():
                words.pop()
        while words and fold(words[-1]) in lexicon.word_set("fillers"):
            words.pop()
        return {"city": self.take(start, start + len(" ".join(words)))} if words else {}

    def _name_before(self, start: int) -> dict[str, str]:
        """Two or three capitalised words, on a line of their own or after a colon."""
        before = self.less_flats[:start].rstrip(" ,\n")
        begin = max(before.rfind(mark) for mark in ":\n,.?!") + 1
        words = self.text[begin : len(before)].split()
        is_a_name = 2 <= len(words) <= 4 and all(word[0].isupper() for word in words)
        is_a_name = is_a_name and not any(lexicon.is_everyday(fold(word)) for word in (words[0], words[-1]))
        return {"name": self.take(begin, len(before))} if is_a_name else {}

    def _pieces(self, start: int, end: int) -> list[tuple[int, int]]:
        breaks = list(_BREAK.finditer(self.plain, start, end))
        spans = zip(
            [start, *(each.end() for each in breaks)], [*(each.start() for each in breaks), end], strict=True
        )
        return [span for span in spans if self.plain[slice(*span)].strip()]

    def _is_talk(self, start: int, end: int) -> bool:
        words = normalize(self.plain[start:end]).split()
        idle = lexicon.word_set("fillers") | lexicon.word_set("courtesies")
        return all(word in idle for word in words) or bool(_pattern("talk").search(self.plain[start:end]))


def _is_old(before: str) -> bool:
    return bool(_pattern("old").search(before[-80:]))


def _is_a_state(word: str) -> bool:
    is_a_word = word.islower() and word in ("de", "la", "in", "or", "me", "ma", "ne", "ok", "hi")
    return word.upper() in load("addresses")["states"].split() and not is_a_word


@cache
def _names(kind: str) -> dict[str, str]:
    return {name: code for code, names in load("addresses")[kind].items() for name in names.split(", ")}


@cache
def _pattern(name: str) -> re.Pattern[str]:
    words = load("addresses")["words"]
    blanks = {"number": _NUMBER, "word": _WORD, "country": "|".join(_names("countries")), **words}
    source = "|".join(load("addresses")["patterns"][name])
    return re.compile(re.sub(r"<(\w+)>(?<!P<open>)", lambda found: f"(?:{blanks[found[1]]})", source))
