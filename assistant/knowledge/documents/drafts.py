from dataclasses import dataclass


class Unreadable(Exception):
    """Nothing of this file is imported. The message is for its sender."""


@dataclass(frozen=True)
class Draft:
    """What a file says of one article. The importer works out what is blank."""

    title: str = ""
    body: str = ""
    key: str = ""
    language: str = ""
    row: int | None = None  # In a file that holds many.
    fault: str = ""
