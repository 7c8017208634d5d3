"""What a personal detail looks like in French or English text. Each repeat is bounded, so none is slow."""

import re

from orders.models.vouchers import CREDIT_CODE_LETTERS

_WORD = r"[^\W\d_][\w'’-]{0,30}"
_CAPITALISED = r"(?-i:[A-ZÀ-ÖØ-Þ])(?:[^\W\d_]|['’-]){1,30}(?!\w)"
_LINKING = r"(?:d[eu]s?|l[ae]s?|sur|en|aux?|upon|on)"
_PLACE = rf"{_WORD}(?:(?: {_LINKING}){{0,2}} {_CAPITALISED}){{0,3}}"
_FRENCH_WAYS = (
    r"rue|avenue|av\.?|boulevard|bd|bld|allée|allee|impasse|chemin|quai|cours|route|place|square|passage"
    r"|résidence|residence|lotissement|faubourg|chaussée|lieu-dit"
)
_ENGLISH_WAYS = (
    r"street|st|road|rd|avenue|ave|lane|drive|close|court|crescent|terrace|gardens|place|square|way"
    r"|grove|hill|park|row|mews|walk|boulevard|blvd"
)
_GOES_ON = r"(?:svp|stp|merci|mais|et|est|ou|où|pour|car|dans|depuis|avec|qui|que|pas|please|and|but)\b"
# Typed in lower case, a name has no clear end, so one more word is taken.
_STREET_NAME = rf"(?:{_LINKING} ){{0,2}}(?:\d{{1,2}} )?{_PLACE}(?: (?!{_GOES_ON})[^\W\d_]{{3,30}})?"
_UK_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}"
_TOWN = rf"(?:,? {{1,3}}|,?\n)(?:\d{{4,5}} {_PLACE}|(?:(?:à|in) )?{_CAPITALISED}(?: {_CAPITALISED})?)"
_MONEY = r"(?:[€$£]|eur\b|euros?\b|usd\b|gbp\b|chf\b)"

# Tried in this order at each place. `kept` is what only looks like a detail: an amount, a date.
KINDS = {
    "email": r"(?<![\w.+'-])[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}",
    "link": r"\b(?:[a-z]{2,15}://|www\.|(?:[\w-]{1,63}\.){1,5}"
    r"(?:[a-z]{2,24}/|(?:com|net|org|fr|be|ch|uk|eu|io)\b))"
    r"(?:[^\s<>\"«»]{0,2000}[^\s<>\"«».,;:!?)])?",
    "handle": r"(?<!\w)@\w[\w.]{1,30}\w",
    "iban": r"\b[a-z]{2}\d\d(?:[ -]?(?:(?-i:[A-Z\d]{4})|(?=[a-z]{0,3}\d)[a-z\d]{4})){3,7}"
    r"(?:[ -]?\d[a-z\d]{0,2})?\b",
    "voucher": r"\b(?:ret|try)(?:-[a-z\d]{4}){2,4}\b|\b(?-i:RET(?: [A-Z\d]{4}){4})\b",
    "birth": r"\b(?:born(?: on)?|née? le|birth(?:day)?(?: is)?|naissance(?: est)?(?: le)?)[ :]{1,3}"
    r"\d{1,4}[ ./-]\w{1,9}[ ./-]\d{2,4}\b",
    "kept": r"\b(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./](?:19|20)\d\d)\b(?![./-]\d)"
    rf"|\b\d{{1,6}}(?:[.,]\d\d?)? ?{_MONEY}|[€$£]\d{{1,6}}",
    "phone": r"(?<![\w+])(?:\+\d{1,3}[\s.-]?(?:\(0\))?|(?=0|\(\d|\d{3}[ .-]\d{3}[ .-]\d{4}\b))"
    r"\(?\d(?:[\s.()-]{0,2}\d){7,13}(?!\w)",
    "address": rf"\b(?:\d{{1,4}} ?(?:bis|ter|[a-d])?,? (?:{_FRENCH_WAYS}) {_STREET_NAME}"
    rf"|(?:rue|avenue|boulevard|impasse|allée|lieu-dit) (?=(?:{_LINKING} ){{0,2}}(?:[dl]['’])?{_CAPITALISED})"
    rf"{_STREET_NAME}"
    rf"|\d{{1,5}}[a-d]?,? (?:(?:{_CAPITALISED} ){{1,3}}(?:{_ENGLISH_WAYS})"
    rf"|(?:{_WORD} ){{1,2}}(?:street|road|avenue|lane))\b)(?:{_TOWN})?",
    "credit": r"\b(?-i:[A-Z\d]{2,8}(?:-[A-Z\d]{4}){2,5}|(?=\d{0,23}[A-Z])(?=[A-Z]{0,23}\d)[A-Z\d]{10,24}"
    rf"|[A-HJ-NP-Z]{{{CREDIT_CODE_LETTERS}}})\b",
    "postcode": rf"\b{_UK_POSTCODE}\b",
    "code": r"(?<![^\W_])(?:(?=[a-z]{0,40}\d{4})|(?=(?:[a-z]{0,9}\d){4})(?=[a-z\d]{8}))[a-z\d]{4,80}"
    r"(?:(?: \d{4}){2,6}\b)?",
    "word": r"[^\W\d_]+",
}
# Alone, "75011 Paris" has the shape of "10425 Thanks", so a known order number is tried first.
POSTCODE_AND_TOWN = rf"\b\d{{5}} (?={_CAPITALISED}){_PLACE}"
ORDER_LEAD_IN = r"(?:#|\b(?:order|commande|number|numéro|numero|n°|no\.?) #?)"

_TITLES = r"mr|mrs|ms|dr|mme|mlle|monsieur|madame|(?-i:M\.)"
_RELATIVES = (
    r"(?:my|mon|ma) (?:wife|husband|partner|son|daughter|mother|father|sister|brother|friend|neighbou?r"
    r"|colleague|femme|mari|épouse|époux|compagne|compagnon|fils|fille|mère|père"
    r"|sœur|soeur|frère|amie?|voisine?|collègue)"
)
_FULL_NAME = rf"{_CAPITALISED}(?: (?:(?:de|le|van) )?{_CAPITALISED}){{0,2}}"
_PROPER = r"(?-i:[A-ZÀ-ÖØ-Þ][a-zß-ÿ])[\w-]{1,30}"
INTRODUCED = re.compile(
    rf"\b(?:my name is|je m['’ ]appelle|mon nom est|call me|appelez-moi) (?!(?:on|at|back|au|sur|demain)\b)"
    rf"({_WORD}(?: {_CAPITALISED}){{0,2}})"
    rf"|\b(?:{_TITLES}|{_RELATIVES}|au nom de|in the name of|chez|c/o)[.,]? ({_FULL_NAME})"
    rf"|\b(?:i['’]m|i am|je suis|(?:this is|c['’]est|ici)(?= {_PROPER} {_PROPER})) "
    rf"({_PROPER}(?: {_PROPER}){{0,2}})"
    rf"|\b(?:thanks|thank you|merci),\s{{1,4}}({_PROPER}(?: {_PROPER}){{0,2}})\.?$"
    rf"|\b(?:regards|sincerely|cordialement|bien à vous|signed|signé)[,.:]?\s{{1,4}}({_FULL_NAME})",
    re.IGNORECASE,
)
