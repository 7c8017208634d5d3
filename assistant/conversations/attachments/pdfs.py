"""The text at the start of a PDF, if it has any that can be read."""

import re
import unicodedata
from io import BytesIO
from typing import Any

from pypdf import PdfReader

from assistant.conversations.attachments import limits

LEGIBLE_SHARE = 0.9
# What comes out of a font that does not say which letters it draws.
_GLYPH_NAME = re.compile(r"/(?:[A-Za-z]{1,5}\d{1,5}|\d{1,3}(?= /))|\(cid:\d+\)")


def decode(data: bytes) -> dict[str, Any]:
    try:
        reader = PdfReader(BytesIO(data))
        page_count = len(reader.pages)
    except Exception:
        if b"/Encrypt" in data:  # Staff can ask for the password.
            return {}
        raise
    texts: list[str] = []
    for page in reader.pages[: limits.PDF_PAGES]:
        if sum(map(len, texts)) > limits.PDF_CHARACTERS:
            break
        texts.append(_legible_text(page))
    text = "\n\n".join(filter(None, texts))
    is_cut = len(texts) < page_count or len(text) > limits.PDF_CHARACTERS
    return {"pages": page_count, "text": text[: limits.PDF_CHARACTERS], "is_cut": is_cut}


def _legible_text(page: Any) -> str:
    try:
        lines = unicodedata.normalize("NFKC", page.extract_text()).splitlines()
    except Exception:  # pypdf raises whatever a damaged page leads it to.
        return ""
    text = "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
    sample = text[:2000].replace("\n", " ")
    legible = sum(c.isprintable() and c != "\ufffd" for c in _GLYPH_NAME.sub("", sample))
    return text if legible >= LEGIBLE_SHARE * len(sample) else ""
