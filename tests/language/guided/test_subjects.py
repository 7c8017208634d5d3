import pytest

from assistant.language.guided.subjects import subject_of
from assistant.language.guided.threats import threatens

THREATS = """
where is my order?? im gonna chargback
I'm disputing the charge
I am contacting my bank today
I am a lawyer and I will take you to court
You'll be hearing from my solicitor
I will not hesitate to take legal action
Replace it or I go to trading standards
refund me or I will leave 1 star reviews everywhere
Je n'hésiterai pas à porter plainte
Je suis obligée de saisir le médiateur
Ceci vaut mise en demeure
sans nouvelles demain je fais opposition
j'ouvre un litige Paypal ce soir
Je fais un signalement sur Signal Conso
je vais vous pourrir sur trustpilot
If the money isn't back by Monday I'll let Visa sort it out
Sans nouvelles vendredi ma banque s'en chargera
toujours pas remboursé, je transmets le dossier a mon service juridique
still no parcel. last chance before i get my bank involved
"""
LOOKALIKES = """
No complaint, I was only wondering when it comes
I am a lawyer and I will need an invoice
My solicitor needs a copy of the invoice
I left you a nice review
I don't want to leave a bad review, so I am asking first
I will pay through PayPal if my card does not work
I saw the lamp on Instagram and I will take two
Je ne compte pas porter plainte
Je suis avocate, il me faudrait une facture
Je voulais vous signaler un défaut
J'ai fait opposition à ma carte car je l'ai perdue
ma plante est arrivée fanée
If it is not in stock, please refund it to my PayPal
My bank says the refund is not there, I will wait
Si ce n'est pas possible par carte, je paierai avec Paypal
if i'm not home everyone in the building can sign
Still no refund, I will check with my bank
Love the mugs, I will be telling everyone
Le vase est cassé, je vais suivre la procédure de retour
Si le colis n'est pas là, j'aurai un avis de passage ?
"""


def test_a_threat_is_told_from_its_lookalikes():
    assert [text for text in THREATS.strip().splitlines() if not threatens(text)] == []
    assert [text for text in LOOKALIKES.strip().splitlines() if threatens(text)] == []


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Je veux parler à un conseiller pour annuler la commande 1057", "cancellation"),
        ("Can I talk to somebody about whether the linen shirt comes in XL?", "product"),
        ("Remboursez-moi sinon je porte plainte", "refund"),
        ("je viens de commander du 38 mais il me faut du 40", "order_change"),
        ("I need to change the email address on my account", "account"),
        ("It was delivered to the wrong address", "delivery"),
        ("cancel my newsletter subscription", "account"),
    ],
)
def test_the_subject_shows_through_what_surrounds_or_resembles_it(text, name):
    subject = subject_of(text, {})
    assert (subject.name, subject.is_stated) == (name, True)


def test_these_state_nothing():
    idle = (
        "Parler à un conseiller",
        "can I talk to a real person please",
        "Bonjour, j'ai une question",
        "oui",
    )
    idle += (
        "Mon adresse mail est jean@example.fr",
        "c'est la commande 1042",
        "••••••",
        "Return an item",
        "👍",
    )
    assert [text for text in idle if subject_of(text, {}).is_stated] == []
