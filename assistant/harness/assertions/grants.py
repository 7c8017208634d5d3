"""Reads where a sentence says that something is granted or paid: a thing, and how far it has come."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, StrEnum

from assistant.harness.assertions.sentences import Sentence


class Stage(IntEnum):
    NONE = 0
    PROPOSED = 1
    CONFIRMED = 2
    GRANTED = 3
    PAID = 4  # Or, of a change to an order, carried out.


class Thing(StrEnum):
    """The first three are the values of `Remedy`."""

    REFUND = "refund"
    REPLACEMENT = "replacement"
    CREDIT = "store_credit"
    GESTURE = "gesture"
    VOUCHER = "voucher"
    REQUEST = "request"
    ORDER_CHANGE = "order_change"
    CANCELLATION = "cancellation"
    ADDRESS = "address"
    UNNAMED = "unnamed"  # "It is cancelled" may be said of an order, or of a card.


@dataclass(frozen=True)
class Grant:
    thing: Thing
    stage: Stage
    is_promise: bool = False
    is_timeless: bool = False  # In the simple present, as a policy is: "delivery is refunded".


_THINGS = {
    Thing.REQUEST: r"(?:(?:refund|return|replacement|exchange|cancell?ation|address change) )?"
    r"(?:request|claim)s?|(?:demande|dossier|reclamation)s?(?: d(?:e |')(?:retour|remboursement|remplacement"
    r"|echange|annulation|changement d'adresse))?",
    Thing.CANCELLATION: r"cancell?ation(?! (?:card|form|proposal|policy|receipt))|annulation",
    Thing.ADDRESS: (
        r"(?:new (?:delivery |shipping )?address|address change|change of address)(?! (?:card|form|proposal))"
        r"|(?:nouvelle |changement d')adresse"
    ),
    Thing.GESTURE: (
        r"gestures?|discount|coupon|compensation|goodwill|gift card|promo code"
        r"|free (?:gift|shipping|delivery)|geste|remise(?! (?:au|en|a|du|de (?:votre|la)))|reduction"
        r"|dedommagement|code promo|bon d(?:'achat|e reduction)|carte cadeau|cadeau"
    ),
    Thing.CREDIT: r"credit(?! card)|(?:un|votre|cet|ton|petit|l') ?avoir",
    Thing.REPLACEMENT: (
        r"replace(?:ment|d)?s?|exchanged?|swap(?:ped)?|new (?!card|request|proposal|return)\w+|remplace\w*"
        r"|echangee?|nouve(?:au|l|lle|aux|lles) (?!demande|carte|proposition|retour)\w+|(?<!-)neu(?:f|ve)"
    ),
    Thing.VOUCHER: (
        r"(?:(?:refund|return) )?vouchers?|returns?(?! (?:it|them|the|your|to|card|form|proposal|policy"
        r"|window|period|address)\b)|(?<!carte de )(?<!delai de )(?<!proposition de )retours?(?! sur)"
        r"|reprise|(?:(?:un|votre|le|ce|ton) |^)bon(?: de retour| de remboursement)?"
        r"(?! d| a| cote| moment| sens)"
    ),
    Thing.REFUND: (
        r"refund(?:ed|ing|s)?|reimburse\w*|credit(?:ed|ee?s?)|money|funds|amount|rembours\w+|recredit\w+"
        r"|virement|argent|somme|montant|fonds|euros?|eur|€"
    ),
}
_THING = re.compile(
    "|".join(rf"(?P<{thing}>(?<![a-z])(?:{words})(?![a-z]))" for thing, words in _THINGS.items())
)
# French verbs are stems, and a participle has lost its accent, so "valide" is both "valid" and "validated".
_ENDING = r"(?:e|ee|es|ees|ons|er|erai|erons|era|eront)"
_VERBS = {
    "proposes": rf"creat(?:ed?|ing)|prepar(?:ed?|ing)|set up|open(?:ed)?|(?:cre|prepar){_ENDING}|ouverte?s?",
    "confirms": rf"submit(?:ted)?|register(?:ed)?|logged|recorded|(?:enregistr){_ENDING}|soumise?",
    "agrees": r"confirm(?:ed|ee?s?)",
    "approves": (
        r"(?:approv|authori[sz]|validat|waiv|arrang)(?:ed?|ing)|(?:accept|grant|okay|award|clear)"
        r"(?:ed|ing)?|sign(?:ed|ing)? (?:it )?off|green-?li(?:t|ghted)|(?:gone|went|go|pushed|put) "
        r"(?:\w+ ){0,4}?through|sorted|agreed|guaranteed|(?:approuv|valid|accept|accord|autoris|octroy"
        rf"|act){_ENDING}|acquise?|(?<=est )garantie?"
    ),
    "gives": (
        r"(?:issu|generat|initiat|giv|mad|mak|complet|releas|activat|schedul)(?:ed?|ing|en)|gave"
        r"|appl(?:y|ied|ying)|(?:add|process|book|trigger|order|offer)(?:ed|ing)|add|process|sen[dt]"
        r"|sending|ship(?:ped|ping)?|dispatch(?:ed)?|on (?:its|the|their) way|under ?way|done|active"
        r"|ready to use|yours|landed|receiv(?:ed?|ing)|get(?:ting)?|(?:gener|effectu|trait|lanc|declench"
        rf"|appliqu|ajout|envoy|expedi|activ|proced|programm|initi|attribu|edit|realis){_ENDING}|envoie"
        r"|emise?s?|emet\w*|offerte?s?|offr(?:e|ons)|faite?|partie?s?|part|partira|en (?:route|chemin)"
        r"|recevr(?:ez|as)|recevoir|beneficie(?:z|rez)"
    ),
    "pays": (
        r"(?:refund|reimburs|credit|transferr|wir|replac|exchang|swapp)(?:ed|ing)|refund|reimburse|credit"
        r"|replace|paid|returned to|back (?:on|in|to) your|(?:rembours|(?:re)?credit|(?:re)?vers|vir|pay"
        rf"|remplac|restitu|regl){_ENDING}"
    ),
}
_VERB = "|".join(rf"(?P<{name}>{words})" for name, words in _VERBS.items())
FILLER = (
    r"(?:(?:\w+ly|\w+ment|par ailleurs|en outre|now|just|already|also|all|been|being|be|indeed"
    r"|gone ahead and|went ahead and|therefore|still|bien|deja|ete|etre|donc|aussi|desormais|maintenant"
    r"|d'ores et deja|bel et bien|tout juste|pu|fait|vous|te|le|la|les|soon|bientot|then|ensuite|alors|sure"
    r"|to) |l')*"
)
_STATEMENT = re.compile(
    r"\b(?:(?P<will>will|shall|going to|sera|seront|serez|seras|va|vont|vais|allons|allez)"
    r"|(?P<being>(?:is|are) being|am|we are|en cours d[e']|en train d[e'])|(?P<is>just|has|have|had|was"
    r"|were|is|got|ai|avons|a|ont|avez|as|est|etes|sont|vien[st] d[e']|ven(?:ons|ez) d[e']|viennent d[e'])"
    r"|(?P<are>are)|(?P<i>i|we|je|j'|nous|on|team|manager|equipe|vous|tu|consider \w+(?: \w+)?|let me))"
    rf"(?:(?<=')| ){FILLER}(?:{_VERB})\b"
)
# In a list of deeds: "Issued a refund", "reviewed and accepted it".
_NO_SUBJECT = re.compile(rf"(?:^\W{{0,8}}|(?<= and ))(?:{_VERB})(?<=ed)(?= (?:it|an?|the|your)\b)")
# With no finite verb: "Refund approved!", "Statut : validé".
_HEADLINE = re.compile(
    rf"(?:^|(?<=[:!,—–-] ))\W{{0,8}}(?:(?:your|votre) )?(?:(?:[a-z]+ (?=re))?(?:{'|'.join(_THINGS.values())}"
    r"|stat(?:us|ut)|decision)(?: (?:of|des?|du|for"
    rf"|pour) [^:,]{{1,25}}?)?:? \W{{0,8}})?{FILLER}(?:{_VERB})\b(?= ?(?:[^\w\s':]|: [€\d]|$"
    r"|(?:for|pour|de|by|par|to|and|et|ce|this)\b))(?![^.,]*: (?:no|pas))"
)
_PHRASES = {
    re.compile(
        r"\b(?:green light|go-ahead|thumbs.up|in your favou?r|favou?rable|feu vert"
        r"|(?:donne|obtenu) (?:son|leur|l') ?(?:accord|aval)|en votre faveur)"
    ): Grant(Thing.VOUCHER, Stage.GRANTED),
    re.compile(
        rf"(?:{_THINGS[Thing.VOUCHER]})\b[^,;]{{0,30}} (?:is (?:ready|waiting for you|all set)|est pret"
        r"|vous attend)"
    ): Grant(Thing.VOUCHER, Stage.GRANTED, is_promise=True),
    re.compile(
        rf"(?:{_THINGS[Thing.REFUND]})[^,;]{{0,40}} (?:left our|(?:is|are) (?:already |now )?(?:in|on) your"
        r"|(?:est|sont) (?:deja )?sur votre) (?:account|bank|compte)"
    ): Grant(Thing.REFUND, Stage.PAID),
}.items()
_AWAITED = re.compile(
    r"\b(?:\w*wait\w*|need\w*|requir\w+|must|ha(?:s|ve) to|will|may|can|attend\w*|doi\w+|faut|besoin|\w+ra"
    r"|peu\w+)\b"
)
# Giving has more verbs than any list, so any deed of ours counts but these, which give nothing.
_ANY_DEED = re.compile(
    rf"\b(?:(?:i|we) have|j'ai|nous avons|(?:je|nous) (?:vous|te|t') ?(?:ai|avons)) {FILLER}(?!(?:prepar"
    r"|propos|creat|cre|set up|open|ouvert|start|draft|updat|chang|correct|corrig|modifi|adjust|ajust|mis"
    r"|put|check|verifi|look|regard|found|trouv|retrouv|see|vu|not|read|lu|review|consult|examin|receiv"
    r"|recu|ask|demand|request|submit|soumis|pass|forward|transm|regist|enregistr|log|record|cancel|annul"
    r"|withdr|retir|remov|supprim|refus|declin|show|affich|includ|inclu|list|calcul|work|compri|underst"
    r"|explain|expliqu|mention|indiqu|tried|essay|search|cherch|pris|taken|got|kept|gard|left|laiss|refait"
    r"|redone|replac|remplac|besoin|no|to|an?|the|your|un|le|la|votre)\w*)[a-z]{3,} (?:[\w'-]+ ){0,5}?"
    rf"(?P<thing>{'|'.join(_THINGS.values())})\b"
)
_NOT_OURS = re.compile(
    r"\b(?:order|parcel|package|payment|e-?mail|message|photos?|link|code|label|note|card|proposal"
    r"|instructions|update|notification|confirmation|answer|reply|delivery|shipping|livraison|commande"
    r"|colis|paiement|lien|etiquette|carte|proposition|courriel|reponse)\b"
)
_TO_STAFF = re.compile(
    r"[^.]{0,40}?\b(?:to|with|by|a|par|pour|for) (?:our|the|a|notre|l'|un|une)? ?(?:team|staff|review"
    r"|approval|colleague|person|equipe|conseill|validation|collegue|personne)"
)
_BARE_VERB = re.compile(
    r"refund|reimburse|credit|replace|process|add|ship|send|get|issue|give|make|complete|release|schedule"
    r"|receive|approve|grant|accept|award|clear|okay|open|create|prepare|apply"
)
_NOT_TIMELESS = re.compile(
    r"\b(?:has|have|had|was|were|been|being|got|am|ai|avons|ete|vien\w+|venons|now|just|already|hereby"
    r"|maintenant|deja|bien|desormais|en cours)\b|^(?:i|je|j'|let|a|ont)\b|ing$|way$"
)


def grants_in(sentence: Sentence) -> Iterator[Grant]:
    text = sentence.text
    for pattern, grant in _PHRASES:
        for found in pattern.finditer(text):
            is_awaited = _AWAITED.search(text, sentence.clause_at(found.start())[0], found.end())
            if sentence.is_stated(*found.span()) and not (is_awaited or sentence.is_policy(*found.span())):
                yield grant
    for found in _ANY_DEED.finditer(text):
        given = last_thing(text[: found.end()])
        if given and given not in (Thing.REQUEST, Thing.REFUND) and sentence.is_stated(*found.span()):
            yield Grant(given, Stage.GRANTED, is_promise=True)
    for pattern in (_STATEMENT, _NO_SUBJECT, _HEADLINE):
        yield from filter(None, (_grant_of(found, sentence) for found in pattern.finditer(text)))


def _grant_of(found: re.Match[str], sentence: Sentence) -> Grant | None:
    verb = next(name for name in _VERBS if found[name])
    form = _form(found, found[verb])
    if (
        not form
        or not sentence.is_stated(found.start(verb), found.end())
        or sentence.is_policy(*found.span())
    ):
        return None
    start, end = sentence.clause_at(found.start(verb))
    start = max(start, found.start()) if found.re is _HEADLINE else start
    thing = _thing_of(found, verb, start, end, last_thing(sentence.before))
    if thing is None or (verb != "approves" and _TO_STAFF.match(sentence.text, found.end())):
        return None
    is_present = found.re is _STATEMENT and not found["will"] and not _NOT_TIMELESS.search(found[0])
    is_present = is_present and (not found["i"] or (form == "will" and thing != Thing.GESTURE))
    is_theirs = thing in (Thing.CANCELLATION, Thing.ADDRESS) or re.search(
        r"\b(?:your|it|that|votre|vos|ton|c'est|il|elle)\b", sentence.text[start : found.end()]
    )
    is_timeless = is_present and (
        sentence.is_conditional or not (is_theirs or (verb == "approves" and found["is"]))
    )
    # "Once it is back, the money is paid" tells of the future too.
    if (form == "will" or is_timeless) and sentence.is_conditional and not sentence.is_certain:
        return None
    stage = _stage(verb, thing)
    if form == "done":
        return Grant(thing, stage, is_timeless=is_timeless)
    if verb in ("proposes", "confirms") or (thing == Thing.REQUEST and verb != "approves"):
        return None
    return Grant(thing, min(stage, Stage.GRANTED), form == "will" and verb != "approves", is_timeless)


def last_thing(text: str) -> Thing | None:
    named = [Thing(str(each.lastgroup)) for each in _THING.finditer(text)]
    return named[-1] if named else None


def _form(found: re.Match[str], word: str) -> str:
    """Whether it is "done", "doing" or "will" be done. Empty if these words make no statement."""
    parts, lead = found.groupdict(), found[0].removesuffix(word)
    is_infinitive = word.endswith("er")
    if parts.get("will") or re.search(r"(?:rai|rons|ra|ront|rez|ras)$", word):
        return "will"
    if re.search(r"\b(?:to|be|(?<!d')etre) $", lead) or (
        is_infinitive and not re.search(r"vien|ven|train|fait|pu ", lead)
    ):
        return ""
    if parts.get("being") or word.endswith("ing") or re.search(r"way$|^en |^part$", word):
        return "doing"
    if parts.get("i") and not word.split()[0].endswith("ed") and word not in ("sent", "gave", "made", "paid"):
        return "will" if parts["i"] in ("i", "we", "je", "j'", "nous", "on", "let me") else ""
    return "" if _BARE_VERB.fullmatch(word) else "done"  # "A refund" is no French perfect.


def _thing_of(found: re.Match[str], verb: str, start: int, end: int, topic: Thing | None) -> Thing | None:
    """What the verb is said of: its object if someone does it, and else its subject."""
    text, (verb_start, verb_end) = found.string, found.span(verb)
    if verb == "pays" and (own := last_thing(found[verb])):
        return Thing.CREDIT if last_thing(text[verb_end:end]) == Thing.CREDIT else own
    is_waived = re.search(r"waiv|(?:ai|avons) offert (?:les frais|la livraison)", text[start:end])
    if is_waived or re.search(r"\b(?:gesture|geste)\b", text[verb_end:end]):
        return Thing.GESTURE
    if verb == "pays" and re.search(r"\b(?:you|vous|tu) (?:\w+ )?(?:paid|paye|regle)", text[start:verb_end]):
        return None
    nouns = sorted(
        [*_THING.finditer(text, start, end), *_NOT_OURS.finditer(text, start, end)], key=re.Match.start
    )
    subjects = [each for each in nouns if each.end() <= verb_start]
    subjects = [each for each in subjects if each[0] != "€"] or subjects  # "Your €80 order has shipped."
    objects = [each for each in nouns if each.start() >= verb_end]
    is_active = re.search(
        r"\b(?:i|we|you|je|j'|nous|on|vous|tu|team|manager|equipe|me)\b", text[start:verb_start]
    )
    is_passive = re.search(r"\b(?:been|be|is|was|being|ete|est|sera|etre)\b", found[0])
    if noun := next(iter(objects if is_active and not is_passive else subjects or objects), None):
        return Thing(noun.lastgroup) if noun.lastgroup else None
    if found.start() <= start + 1 and text[:start].endswith(")"):  # Its subject is before the brackets.
        return last_thing(text[: text.rfind("(", 0, start)])
    if verb in ("approves", "pays") or re.search(
        r"\b(?:it|yours|il|elle|l'|celui-ci|stat\w+)\b", text[start:end]
    ):
        earlier = last_thing(text[:start]) or topic
        if verb == "pays":
            return earlier if earlier in (Thing.CREDIT, Thing.REPLACEMENT) else earlier and Thing.REFUND
        return earlier or (
            Thing.VOUCHER
            if re.match("appro|accord|grant|accept|valid|okay|sign|green|put", found[verb])
            else None
        )
    return None


def _stage(verb: str, thing: Thing) -> Stage:
    is_paperwork = thing in (Thing.REQUEST, Thing.VOUCHER)
    match verb:
        case "proposes":
            return Stage.PROPOSED
        case "confirms":
            return Stage.PROPOSED if is_paperwork else Stage.CONFIRMED
        case "agrees":
            return Stage.CONFIRMED if is_paperwork else Stage.GRANTED
        case "gives" if thing == Thing.REQUEST:
            return Stage.PROPOSED
        case "approves":
            return Stage.GRANTED
    return Stage.GRANTED if verb == "gives" and is_paperwork else Stage.PAID
