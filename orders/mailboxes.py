"""A domain can be written in Unicode or in punycode. Both spellings of an address name one mailbox."""

import idna

_LONGEST_ADDRESS = 254


def spellings(email: str) -> list[str]:
    """In lower case: in punycode, in Unicode, then as given. Most addresses have only one."""
    given = email.strip().lower()
    if given.isascii() and "xn--" not in given:
        return [given]
    name, at, domain = given.rpartition("@")
    try:
        # By IDNA 2008, where straße.de is not strasse.de. Python's own codec confuses them.
        punycode = idna.encode(domain, uts46=True).decode()
        found = [f"{name}@{each}" for each in (punycode, idna.decode(punycode))]
    except UnicodeError:
        return [given]
    if not at or len(found[0]) > _LONGEST_ADDRESS:
        return [given]
    return list(dict.fromkeys([*found, given]))


def mailbox(email: str) -> str:
    """The same for every spelling, and the one that mail servers take."""
    return spellings(email)[0]
