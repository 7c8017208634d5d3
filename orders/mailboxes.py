"""Which e-mail addresses are the same. Letter case makes no difference, nor does a domain's punycode.

A look-alike letter does: whoever proved an address with a Kelvin sign has not proved the one with a k.
So no address goes through `lower`, `casefold`, Unicode normalisation or IDNA anywhere but here.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import partial
from itertools import groupby

import idna

_LONGEST_ADDRESS = 254


def in_lower_case(email: str) -> str:
    return email.lower() if email.isascii() else _sparing_look_alikes(str.lower, email)


def composed(email: str) -> str:
    """With each accent joined to its letter."""
    return _sparing_look_alikes(partial(unicodedata.normalize, "NFC"), email)


def spellings(email: str) -> list[str]:
    """The address in lower case, with its domain in punycode, in Unicode, then as given. Most have one."""
    given = in_lower_case(email.strip())
    if given.isascii() and "xn--" not in given:
        return [given]
    name, at, domain = given.rpartition("@")
    if not at or any(map(_is_look_alike, domain)):
        return [given]
    try:
        # By IDNA 2008, where straße.de is not strasse.de, and without UTS 46, which drops hidden characters.
        punycode = idna.encode(composed(domain), strict=True).decode()
        found = [f"{name}@{each}" for each in (punycode, idna.decode(punycode))]
    except UnicodeError:
        return [given]
    return [given] if len(found[0]) > _LONGEST_ADDRESS else list(dict.fromkeys([*found, given]))


def mailbox(email: str) -> str:
    """The one form that all spellings of an address share, and that mail servers take."""
    return spellings(email)[0]


def can_be_mailed(email: str) -> bool:
    """Django would rewrite a non-ASCII address in ASCII, and so send its mail to someone else."""
    return mailbox(email).isascii()


def address_pattern(email: str) -> str:
    """Finds each spelling in a text or a URL. `re.IGNORECASE` would take a long s for an s."""

    def either_case(letter: str) -> str:
        capital = letter.upper()
        cases = letter + capital if in_lower_case(capital) == letter else letter
        return "(?:@|%40)" if letter == "@" else f"[{re.escape(cases)}]"

    return f"(?-i:{'|'.join(''.join(map(either_case, each)) for each in spellings(email))})"


def _sparing_look_alikes(change: Callable[[str], str], email: str) -> str:
    runs = ((is_spared, "".join(run)) for is_spared, run in groupby(email, _is_look_alike))
    return "".join(run if is_spared else change(run) for is_spared, run in runs)


def _is_look_alike(character: str) -> bool:
    """Another form of a character, as the Kelvin and Angstrom signs and full-width letters are."""
    return not unicodedata.is_normalized("NFKC", character)
