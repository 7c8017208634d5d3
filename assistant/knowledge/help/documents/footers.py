"""Cuts a page's footer from the end of its text, where no tag marks it: by what its lines say."""

import re
from enum import Enum, auto

from assistant.language import words

MOST_LINES = 150
LINE_CHARACTERS = 350
LABEL_WORDS = 10
LINKS_OF_A_MENU = 3
_LINK = re.compile(r"!?\[([^\]]{0,200})\]\([^)]{0,500}\)")
_SEPARATOR = re.compile(r"\s[|·•/–—-]\s")
_SIGN_OFF = re.compile(
    r"^(?:©|&copy;|\(c\) ?\d{4}|copyright (?:©|\(c\)|\d{4}))|© ?\d{4}|\d{4} ?©"
    r"|all rights reserved|tous droits reserves"
    # A lamp is "powered by" something too.
    r"|^(?:proudly |fierement )?(?:powered by|propulse par) (?:shopify|wordpress|woocommerce|prestashop|wix"
    r"|squarespace|magento|bigcommerce|zendesk|freshdesk|gorgias|intercom|help ?scout|crisp|odoo)\b"
    r"|^(?:back to top|(?:retour en )?haut de (?:la )?page)$"
    r"|^(?:was|did you find) this \w* ?(?:helpful|useful)|found this (?:helpful|useful)"
    r"|^cet(?:te)? \w+ (?:vous )?a.t.(?:il|elle) (?:ete utile|aide)|ont trouve cela utile"
    r"|^page \d+ ?(?:/|of|sur) ?\d+$"
)
_IMPRINT = re.compile(
    r"\b(?:sire[tn]|rcs|tva intra\w*|n.? ?tva|(?:company|vat|registration) (?:reg\w*\.? )?(?:no|number))"
    r"\b.{0,30}\d{3}|\bau capital (?:social )?de \d|\bregistered (?:in england|in scotland|office)"
)
_TO_THE_READER = re.compile(r"\b(?:your?|please|vous|votre|vos|\w{3,}ez)\b")
_LIST_ITEM = re.compile(r"\s*(?:[-*+•]|\(?\w{1,2}[.)]) ")
_WAY_TO_REACH = re.compile(
    r"\w@\w|www\.|https?://|\d(?:[ .]?\d){8}|\b\d{5} \w|\b[a-z]{1,2}\d\w? \d[a-z]{2}\b"
)
_MENU_ITEM = re.compile(
    r"(?:home|accueil|about(?: us)?|a propos|qui sommes.nous|contact(?: us|ez-nous)?|nous contacter|faq|blog"
    r"|careers|press|site ?map|plan du site|legal(?: notice)?|mentions legales|cg[vu]"
    r"|terms.{0,20}|privacy(?: policy)?|(?:politique de )?confidentialite|cookies?(?: policy| settings)?"
    r"|conditions generales.{0,20}"
    r"|facebook|instagram|pinterest|twitter|tiktok|youtube|linkedin|quick links|liens utiles"
    r"|related articles|articles (?:associes|connexes|similaires))\W*"
)
_INVITATION = re.compile(
    r"^(?:(?:subscribe|sign up|join|inscrivez-vous|abonnez-vous|recevez)\b.{0,40}(?:newsletter|mailing list)"
    r"|follow us|suivez-nous|retrouvez-nous sur|share this|partager)"
)
_ABOUT_THE_SHOP = re.compile(r"legal|imprint|contact|about us|a propos|who we are|qui sommes|coordonnees")


class _Line(Enum):
    FOOTER = auto()  # No article says this.
    IMPRINT = auto()  # Who and where the shop is. A footer, unless that is the subject.
    MENU = auto()  # Part of a footer, if one follows.
    LINK = auto()
    LABEL = auto()  # A few words, which could be either's.
    SENTENCE = auto()


def without_footer(body: str, title: str) -> str:
    """In doubt a line stays: a stray menu costs less than a lost condition."""
    lines = body.split("\n")
    places = [place for place, line in enumerate(lines) if line.strip()][-MOST_LINES:]
    kinds = [_kind(lines[place]) for place in places]
    is_announced = False
    for index, kind in enumerate(kinds):
        above = lines[places[index - 1]] if index else "# "
        # What a colon announces belongs to its sentence: an address, or a list to its end.
        if above.rstrip("*_ ").endswith(":") and kinds[index - 1] == _Line.SENTENCE:
            is_announced = kind != _Line.FOOTER
        else:
            is_announced &= bool(_LIST_ITEM.match(above) and _LIST_ITEM.match(lines[places[index]]))
        is_headed = above.startswith("#") and (not index or kinds[index - 1] != _Line.MENU)
        is_the_subject = is_headed or _ABOUT_THE_SHOP.search(words.fold(title))
        if is_announced:
            kinds[index] = _Line.SENTENCE
        elif kind == _Line.IMPRINT:
            kinds[index] = _Line.SENTENCE if is_the_subject else _Line.FOOTER
    start = _start_of_footer(kinds)
    while 0 < start < len(places) and re.match(r"#|(?:[-*_] ?){3,}$", lines[places[start - 1]]):
        start -= 1  # Its own heading, or the rule that sets it apart.
    return "\n".join(lines[: places[start]]).rstrip() if 0 < start < len(places) else body


def _start_of_footer(kinds: list[_Line]) -> int:
    """Upwards, to the article's last sentence. Labels go only if the footer resumes above them."""
    start, is_proven, may_pass_a_sentence = len(kinds), False, True
    for index in reversed(range(len(kinds))):
        kind = kinds[index]
        is_a_menu = kinds[index : index + LINKS_OF_A_MENU] == [_Line.LINK] * LINKS_OF_A_MENU
        if kind == _Line.SENTENCE:
            # A motto may stand between a footer's parts.
            above = kinds[max(index - LINKS_OF_A_MENU, 0) : index]
            is_inside = above[-1:] == [_Line.FOOTER] or (above and {*above} <= {_Line.MENU, _Line.LINK})
            if not (is_proven and is_inside and may_pass_a_sentence):
                break
            may_pass_a_sentence = False
        is_proven |= kind == _Line.FOOTER or kinds[index : index + 3] == [_Line.MENU] * 3
        if is_proven and (kind in (_Line.FOOTER, _Line.MENU) or is_a_menu):
            start = index
    return start


def _kind(line: str) -> _Line:
    text = re.sub(r"</?\w{1,10}>|[*_\\]", "", _LINK.sub(r"\1", line[:5000]))
    text = " ".join(words.fold(text).split()).strip("#->+• ")
    if len(text) > LINE_CHARACTERS or line.startswith("|") or re.match(r"(?:we|our|nous|notre|nos) ", text):
        return _Line.MENU if _MENU_ITEM.fullmatch(text) else _Line.SENTENCE
    parts = _SEPARATOR.split(text)
    labels = [words.fold(label) for label in _LINK.findall(line[:5000])]
    is_only_links = bool(labels) and not words.words(_LINK.sub("", line[:5000]))
    if _SIGN_OFF.search(text) or sum(map(bool, map(_MENU_ITEM.fullmatch, {*parts, *labels}))) >= 2:
        is_in_a_sentence = len(parts) == 1 and not is_only_links and not _SIGN_OFF.search(text)
        return _Line.SENTENCE if is_in_a_sentence else _Line.FOOTER
    is_an_imprint = _IMPRINT.search(text) and (len(parts) > 1 or not _TO_THE_READER.search(text))
    if is_an_imprint or (len(parts) >= 3 and sum(map(bool, map(_WAY_TO_REACH.search, parts))) >= 2):
        return _Line.IMPRINT
    if _MENU_ITEM.fullmatch(text) or _INVITATION.search(text) or (is_only_links and len(labels) >= 3):
        return _Line.MENU
    if is_only_links:
        return _Line.LINK
    is_a_label = len(text.split()) <= LABEL_WORDS and not text.endswith((".", "!", "?", ":"))
    return _Line.LABEL if is_a_label else _Line.SENTENCE
