"""CPU for a whole turn of the guided model, through the real harness on SQLite: `make bench-guided`.

The shop is the demo's, with its help pages and as many examples of its own as it may have.
"""

import argparse
import os
import statistics
import time
from collections import defaultdict
from itertools import count, product

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # A data folder of its own.
django.setup()

from django.conf import settings  # noqa: E402

from assistant.config.cli import _collect_garbage_less_often, _prepare_sqlite  # noqa: E402
from assistant.conversations.log import start_conversation  # noqa: E402
from assistant.conversations.messages import post_message  # noqa: E402
from assistant.demo import shop  # noqa: E402
from assistant.harness.model_choice import guided_model  # noqa: E402
from assistant.harness.runtime.turns import run_due_turn  # noqa: E402
from assistant.knowledge.help import search  # noqa: E402
from assistant.models import Event, Example  # noqa: E402
from orders.actions.orders import LineRecord  # noqa: E402
from tests.support.environment import ROOT  # noqa: E402
from tests.support.jobs import run_jobs  # noqa: E402
from tests.support.shop import add_order  # noqa: E402

GRIEVANCES = (
    "J'ai écrit {} fois et personne ne daigne me répondre, c'est proprement scandaleux.",
    "Cela fait {} ans que je suis cliente chez vous et je n'ai jamais été traitée de la sorte !",
    "Vos prix ont pris {} % alors que le service se dégrade de mois en mois, vous trouvez ça normal ?",
    "J'ai perdu {} minutes au téléphone à écouter votre musique d'attente pour rien du tout.",
)
CHATTER = (
    "Où est ma commande 1042, depuis {} jours ?",
    "merci, {} fois merci",
    "Vous livrez à {} km de Lyon ?",
)
_numbers = count(2)


def rant(point):
    sentences = [each.format(next(_numbers)) for _ in range(10) for each in GRIEVANCES]
    return " ".join([*sentences, point])


def conversations():
    """Each message with its kind. Numbers keep the texts apart, or the model would remember its readings."""
    n = next(_numbers)
    yield [("greeting", f"Bonjour, ici le client {n}")]
    yield [("tracking", f"hi, it's been {n} days, where has my lamp got to?")]
    yield [("policy question", f"Quels sont les frais de livraison pour {n} euros d'achat ?")]
    yield [("off topic", f"who won the world cup {n} years ago?")]
    yield [("return in one message", f"Le vase à {n} euros est arrivé cassé")]
    yield [
        ("step of a return", f"je veux faire un retour, après {n} jours"),
        ("step of a return", "Commande 1042"),
        ("question in mid-flow", f"au fait, sous combien de jours remboursez-vous {n} euros ?"),
        ("step of a return", f"les verres à {n} euros"),
        ("step of a return", "2"),
        ("step of a return", "J’ai changé d’avis"),
    ]
    yield [
        *((None, CHATTER[index % 3].format(next(_numbers))) for index in range(12)),
        ("long rant, late: return", rant("Et le miroir est arrivé cassé.")),
        ("long rant, late: question", rant("Comment nettoyer un miroir en laiton ?")),
    ]


def new_customer():
    email = f"customer{next(_numbers)}@example.com"
    lines = [
        LineRecord("Vase en grès", 1, 4500),
        LineRecord("Miroir", 1, 9000),
        LineRecord("Verre à eau", 4, 900),
    ]
    add_order(f"{next(_numbers)}-1043", email=email, lines=[LineRecord("Lampe", 1, 6000)], status="shipped")
    return add_order(f"{next(_numbers)}-1042", email=email, lines=lines).customer


def prepare():
    _collect_garbage_less_often()
    settings.EMBEDDER = "local"
    (vectors := ROOT / ".pytest_cache" / "guided").mkdir(parents=True, exist_ok=True)
    (settings.DATA_DIR / "guided").symlink_to(vectors)
    _prepare_sqlite("serve")
    shop.load()
    run_jobs()  # The articles' vectors.
    texts = (
        f"Le coffret {size} de la gamme {name} existe-t-il ?"
        for size, name in product(range(50), "ABCDEFGHIJ")
    )
    Example.objects.bulk_create(Example(text=text, intent="question") for text in texts)
    model = guided_model()
    model.wait()
    model.warm_up()
    search.warm_up()


def play(messages, milliseconds):
    customer = new_customer()
    conversation = start_conversation(customer, "fr")
    for kind, text in messages:
        post_message(conversation, text, actor=customer.actor)
        started = time.process_time()
        run_due_turn(conversation.pk)
        if kind:
            milliseconds[kind].append(1000 * (time.process_time() - started))
        last = conversation.entries.order_by("position").last()
        assert last.event == Event.MODEL_REPLIED, (kind, last.event)


def figures(times):
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return f"{statistics.median(times):6.0f} {p95:6.0f} {max(times):6.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10, choices=range(2, 101), metavar="N")
    rounds = parser.parse_args().rounds
    prepare()
    first, milliseconds = defaultdict(list), defaultdict(list)
    for index in range(rounds + 1):
        for messages in conversations():
            play(messages, milliseconds if index else first)
    print(f"{'ms of CPU':28} median    p95  worst")
    for kind, times in milliseconds.items():
        print(f"{kind:28} {figures(times)}")
    print(f"{'all':28} {figures([each for times in milliseconds.values() for each in times])}")
    print("Worst kind:", max(milliseconds, key=lambda kind: statistics.median(milliseconds[kind])))
    print(f"Worst turn of the first round, left out above: {max(map(max, first.values())):.0f}")


if __name__ == "__main__":
    main()
