"""The files that a customer sends, and the messages that only speak of them."""

import re

from assistant.language.guided.plain_words import fold

CAPTION = "caption"  # "Here is the photo".
OFFER = "offer"  # "Can I send a photo?"

_FILE = (
    r"(?:(?:la|le|les|une?|des|ma|mon|mes|the|an?|some|my|another|autres?|\d+|deux|trois|two|three) )*"
    r"(?:photos?|images?|pictures?|pics?|pdf|fichiers?|files?|documents?)"
)
_PATTERNS = {
    CAPTION: re.compile(
        rf"(?:(?:et|and|ok) )?(?:voici|voila|ci joint|je vous (?:envoie|joins)"
        rf"|here (?:is|are|s)|see|attached is) {_FILE}"
        rf"|{_FILE} (?:ci )?(?:jointe?s?|envoyee?s?|attached|sent)|see attached"
    ),
    OFFER: re.compile(
        r"(?:(?:comment )?(?:puis je|(?:est ce que )?je peux)|comment"
        r"|(?:how )?(?:can|may|do|should) i|how to)"
        rf" (?:vous )?(?:envoyer|joindre|ajouter|send|attach|add|upload)(?: you)? {_FILE}"
    ),
}


def talk_of_files(text: str) -> str | None:
    """What a message says about files, if it says nothing else."""
    words = " ".join(re.findall(r"\w+", fold(text))) if len(text) < 100 else ""
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.fullmatch(words)), None)
