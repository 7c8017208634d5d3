"""Finds where the help says "contact us", which is no answer to a customer who is doing just that."""

import re

from assistant.knowledge.help import names
from assistant.language import words
from assistant.models import Passage

_ADDRESS = r"(?:[\w.+-]+@\w|\+?\d[\d .()-]{7})"
_TEAM = (
    r"(?:(?:our|the) (?:[\w-]+ ){0,3}?(?:team|staff|support|service|helpdesk|desk|advis[eo]rs?|department)"
    r"|(?:customer |technical )?support|customer (?:services?|care)|the (?:shop|store))\b"
)
_EQUIPE = (
    r"(?:(?:notre|nos) \w+|(?:le|au|du) (?:service|sav|support)|l.(?:equipe|assistance)|la boutique"
    r"|un (?:de nos )?conseillers?)"
)
_US, _NOUS = rf"(?:us\b|{_TEAM}|{_ADDRESS})", rf"(?:nous|{_EQUIPE}|{_ADDRESS})"
_WORDINGS = (
    rf"(?:contact|call|phone|ring|e-?mail|message|text|notify|inform|tell|ask|reach)(?:ing)? {_US}",
    rf"(?:write|writing|speak|talk|chat|report \w+(?: \w+)?) (?:to|with) {_US}",
    r"(?:get(?:ting)? in (?:touch|contact)|reach(?:ing)? out)(?! \w+ (?:you|the carrier|the courier))",
    rf"let {_US} know|(?:send|e-?mail) (?:[\w-]+ ){{1,6}}to {_ADDRESS}",
    rf"(?:drop|give|send) {_US} an? (?:\w+ )?(?:line|note|call|ring|shout|message|e-?mail|photo|picture)",
    r"contact (?:form|page)|(?:open|submit|raise) a (?:support )?(?:ticket|request)",
    r"(?:contact|appel|ecriv|telephon|preven|inform|avertiss|consult|demand|signal)ez[- ](?:le[- ])?nous",
    r"nous (?:le )?(?:contacter|appeler|ecrire|telephoner|prevenir|joindre|signaler|contactant|ecrivant)",
    rf"(?:(?:contact|appel|joign|preven|sollicit)(?:ez|er|ant)|joindre) {_EQUIPE}",
    rf"(?:ecrivez|ecrire|appelez|telephonez|adressez-vous|vous adresser) (?:a |au |le )?(?:{_NOUS}|service)",
    rf"(?:(?:prenez|prendre) contact avec|rapprochez-vous de|vous rapprocher de) {_NOUS}",
    r"(?:(?:envoy|adress)ez-nous|nous envoyer) une? (?:\w+ )?(?:e?-?mail|courriel|message|mot|photo|demande)",
    rf"(?:mail|courriel|message) a {_ADDRESS}|(?:formulaire|page) (?:de )?contact",
    r"faites-(?:le-)?nous (?:signe|savoir|part)|dites-(?:le-)?nous",
)
_REFERRAL = re.compile(rf"\b(?:{'|'.join(_WORDINGS)})")
# "No need to contact us", "we will get in touch", and "customers often ask us".
_NOT_ASKED = re.compile(
    r"(?:no need to|(?:not|n.t) (?:need|have) to|without(?: having to)?|we(?:.ll| will| may)?(?: then)?"
    r"|(?:team|carrier|courier|driver) will|inutile de|pas (?:besoin|necessaire) de|sans(?: avoir a)?"
    r"|do not|don.t|never|not to|ne pas|avez pas a|often|sometimes|frequently) $"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_ABOUT_REACHING_US = {"contact", "opening_hours", "premises"}


def says_to_contact_us(text: str) -> bool:
    plain = " ".join(words.fold(text).split())
    return any(
        not _NOT_ASKED.search(plain, max(each.start() - 30, 0), each.start())
        for each in _REFERRAL.finditer(plain)
    )


def answers_by_referring(passage: Passage, question: str) -> bool:
    """Whether "contact us" is the passage's answer to this question, and not a remark beside the answer."""
    language = passage.article.language
    if not _ABOUT_REACHING_US.isdisjoint(names.topics_in(question, language)):
        return False  # Then the address or the number is what was asked for.
    asked = set(words.terms(question, language))
    shared: dict[bool, list[int]] = {True: [], False: []}
    for sentence in filter(str.strip, _SENTENCE_END.split(passage.text)):
        shared[says_to_contact_us(sentence)].append(len(asked.intersection(words.terms(sentence, language))))
    return max(shared[True], default=-1) > max(shared[False], default=-1)
