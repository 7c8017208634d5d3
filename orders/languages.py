"""The one list of the languages that Comptoir speaks."""

from babel.numbers import get_decimal_symbol

LANGUAGES = {"fr": "Français", "en": "English"}


def spreadsheet_marks(language: str) -> tuple[str, str]:
    """What Excel expects between cells, and before decimals, for a reader of this language."""
    return (";", ",") if get_decimal_symbol(language[:2]) == "," else (",", ".")
