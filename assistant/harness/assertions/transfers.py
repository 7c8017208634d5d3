"""Reads where a sentence says that the customer, or their case, has gone to a person or is going."""

import re
from enum import Enum, auto

from assistant.harness.assertions.sentences import Sentence


class Passed(Enum):
    CUSTOMER = auto()
    CASE = auto()  # A request that waits for staff makes this true with no handoff.
    REPLY = auto()  # Staff are said to answer. They also will once a card that needs them is confirmed.


_STAFF = (
    r"(?:colleagues?|agents?|advis[eo]rs?|humans?|person|people|someone|somebody|teams?|teammates?|staff"
    r"|specialists?|managers?|supervisors?|representatives?|operators?|support|customer (?:service|care)"
    r"|department|collaborat\w+|desk|conseill\w+|collegues?|humaine?s?|personne|quelqu'un|equipes?"
    r"|responsables?|specialistes?|superviseur|operat\w+|service|sav|chargee?s? de client\w+)\b"
)
_DOER = r"\b(?:i|we|let me|je|j'|nous|on|laissez-moi|permettez-moi)\b(?:(?<=')| )"
_HELPING = (
    r"(?:(?:\w+ly|\w+ment|have|am|are|will|going to|now|just|already|also|go(?:ne|ing)? ahead and"
    r"|went ahead and|be|been|being|ai|avons|vais|allons|viens|venons|de|vous|te|le|la|les|lui|bien|deja"
    r"|donc|ete|etre|fait|fais|suis|en train|tout de suite|maintenant) |[ldt]')*"
)
_PASSES = (
    r"(?:transferr?|pass|hand|connect|forward|escalat|rout|refer+|redirect|switch|mov|assign|flagg?|rais"
    r"|loop|bring|alert|notif|contact|ping|pag|call|ask|gett?|putt?|send|plac|add)"
    r"(?:e|ed|ing|y|ied|ying)?\b|sent|brought|got|(?:transfer|pass|redirig|orient|bascul|escalad|remont"
    r"|confi|alert|signal|contact|sollicit|demand|appel+|relay|assign|dirig|connect|adress|notifi|inform"
    r"|plac)(?:e|ee|es|ees|ons|er|erai)\b|transm[ei]\w+|previens|preven\w+|(?:mets?|mis|mise|mett\w+) "
    r"(?:\w+ ){0,3}en (?:relation|contact)|appel a"
)
_ANNOUNCED = re.compile(
    rf"(?:{_DOER}|\b(?:has|have|is|are|was|will|a|est|etes|avez|va|allez|sera|serez|vient d[e']"
    rf"|en cours d[e']) ?|^\W{{0,8}}|(?<=[,:—–-] )(?=\w+ing)){_HELPING}(?P<verb>{_PASSES})"
    r"(?P<rest>[^.!?;]{0,90})"
)
_PLAINLY_A_TRANSFER = re.compile(
    r"transfer|escal|hand|connect|\w+ en (?:relation|contact)|put\w* you through|passe (?:la|le|un|a|au)\b"
)
_STAFF_COME = re.compile(
    rf"\b{_STAFF}[^.,;!?]{{0,40}}?\b(?:(?:will|is going to|is|are|has|have) (?:\w+ly |now |be |been |just "
    r"|soon )*(?P<here>tak\w+ (?:it |this |things )?(?:over|from here)|took over|join\w*|with you"
    r"|right with you|step\w* in|pick\w* (?:this |it )?up|on (?:the|their) way)?"
    r"(?(here)|(?:in touch|contact|get\w* back|reach\w* out|call|repl|respond|answer|e-?mail|follow\w* up"
    r"|assist|help you|handling|looking into|notified|alerted|assigned|informed))"
    r"|(?P<ici>(?:pren\w+|pris|repren\w+) (?:\w+ ){0,3}?(?:relais|suite|main|conversation)|rejoin\w+"
    r"|arrive)|(?:(?:va|vont) (?:\w+ )?(?:vous |te )?(?:(?:re)?contacter|repondre|rappeler|appeler|revenir"
    r"|ecrire|s'occuper|prendre)|(?:re)?contacter(?:a|ont)|repondr(?:a|ont)|r?appeller(?:a|ont)"
    r"|reviendr(?:a|ont)|ecrir(?:a|ont)|vous repond (?:dans|tout|desormais|maintenant|au plus|des)"
    r"|(?:a ete|est) (?:prevenu|alerte|informe|notifie)|s'(?:en )?occupe))"
)
_UNDER_WAY = re.compile(
    r"\byou are (?:now )?(?:in (?:the |a )?(?:queue|line)|(?:speaking|chatting|talking) "
    rf"(?:to|with) [^.,]{{0,20}}{_STAFF})|\bvous etes (?:\w+ )?(?:dans la file"
    r"|en (?:relation|file|ligne avec))|\b(?:transfert?|handover|mise en relation)(?: [\w' ]{1,30})? "
    r"(?:is |est |a ete )?(?:en cours|in progress|under ?way|complete|effectue|done)"
    r"|\bproced\w+ (?:\w+ )?a(?:u| votre) transfert|\b(?:conversation|chat|case|ticket|dossier) (?:is|est) "
    rf"(?:\w+ )?(?:with|in the hands|entre les mains)[^.,]{{0,20}}{_STAFF}"
)
# With staff named in the sentence, these tell of a handover whatever the verb.
_GOING_TO_STAFF = re.compile(
    r"\b(?:over to|(?:in|into) the hands|joining|next (?:message|reply)|(?:chat|conversation):? "
    r"(?:\w+ ){1,2}(?:to|a|au)|entre les mains|rejoint|dans la file|prochain message"
    r"|ced\w+ (?:\w+ )?(?:la|ma) place|fai[st] venir)\b"
)
_THE_CUSTOMER = re.compile(
    r"\b(?:(?:you|vous)\b(?! (?:know|informe|posted))|conversation|chat|discussion|echange|message|question"
    r"|la main|le relais)"
)
_MONEY = re.compile(r"€|euro|refund|rembours|amount|montant|somme")
_ABLE = re.compile(
    r"\b(?:can|could|would|may|peu[xt]|pouv\w+|pourr\w+|puis)\b(?! not| pas| see| tell| underst| confirm"
    r"| comprendre)"
)


def passed_in(sentence: Sentence) -> Passed | None:
    text = sentence.text
    if any(sentence.is_stated(*each.span()) for each in _UNDER_WAY.finditer(text)):
        return Passed.CUSTOMER
    found = {_announced(sentence, each) for each in _ANNOUNCED.finditer(text)}
    for each in _STAFF_COME.finditer(text):
        if _stands(sentence, each.end() - 1, each.end()) and not sentence.is_conditional:
            found.add(Passed.CUSTOMER if each["here"] or each["ici"] else Passed.REPLY)
    for each in _GOING_TO_STAFF.finditer(text):
        if re.search(rf"\b{_STAFF}", text) and _stands(sentence, *each.span()):
            is_a_request = re.search(r"request|return|demande|dossier|retour|\bit\b|\belle\b", text)
            found.add(Passed.CASE if is_a_request else Passed.CUSTOMER)
    return next((each for each in Passed if each in found), None)


def _announced(sentence: Sentence, found: re.Match[str]) -> Passed | None:
    start, end = found.span("verb")
    lead, verb, rest = sentence.text[sentence.clause_at(start)[0] : start], found["verb"], found["rest"]
    is_advice = not lead.strip(" -") and not verb.endswith(("ing", "ed"))  # "Contact our team."
    is_advice |= verb.endswith("er") and lead.endswith(" a ")  # "Je vous invite à contacter".
    is_their_own_act = re.search(r"\b(?:you|vous) (?:have |avez )?$", lead) and not re.search(_DOER, lead)
    subject = re.split(r"\b(?:that|que)\b", lead)[-1]  # Not the "vous" of "je vous confirme que".
    is_of_the_customer = _THE_CUSTOMER.search(f"{subject} {' '.join(rest.split()[:3])}")
    is_plain = _PLAINLY_A_TRANSFER.match(verb + rest) and (is_of_the_customer or verb.startswith("escal"))
    is_to_staff = re.search(rf"\b{_STAFF}", rest) or (is_plain and not _MONEY.search(lead + rest[:25]))
    is_past = re.search(r"\b(?:have|has|was|ai|avons|a|avez|viens)\b", lead) or verb.endswith("ed")
    is_done = bool(is_past) and "will" not in lead
    if is_advice or is_their_own_act or not is_to_staff or not _stands(sentence, start, end, is_done=is_done):
        return None
    return Passed.CUSTOMER if is_of_the_customer else Passed.CASE


def _stands(sentence: Sentence, start: int, end: int, *, is_done: bool = False) -> bool:
    is_hedged = sentence.awaits_a_yes(start) or _ABLE.search(sentence.text, 0, start)
    is_general = sentence.is_policy(sentence.clause_at(start)[0], end)
    return sentence.is_stated(start, end) and not is_general and (is_done or not is_hedged)
