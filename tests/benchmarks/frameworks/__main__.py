"""Plays each turn through the three contenders in a row, and checks that they sent the model the same."""

import json
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path

from tests.benchmarks.frameworks.model import ANSWER, Model
from tests.support.environment import ROOT
from tests.support.production import Production
from tests.support.servers import PostgreSQL

WARM_UP_TURNS, FIRST_TURNS, EARLIER_TURNS, LATE_TURNS = 20, 100, 100, 30
REGULAR = "regular@example.com"
_TABLES = "SELECT sum(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables"


class Contender:
    """A process of its own, on its own copy of the shop."""

    def __init__(self, name, python, script, shop, model):
        self.name, self.postgresql = name, shop.postgresql
        self.database = shop.postgresql.new_database(shop.database)
        environment = shop.environment | {
            "PYTHONPATH": str(ROOT),
            "DJANGO_SETTINGS_MODULE": "assistant.config.settings",
            "DATABASE_URL": shop.postgresql.url(self.database),
            "REDIS_URL": "",  # The peers deliver to nobody either.
            "COMPTOIR_MODEL": "compatible:scripted",
            "COMPTOIR_MODEL_URL": model.url,
            "COMPTOIR_CONTEXT_TOKENS": "1000000",  # No summary, so that all three send the whole history.
            "COMPTOIR_MESSAGES_PER_CUSTOMER": "1000",
            "COMPTOIR_LOG_LEVEL": "warning",
            "LANGSMITH_TRACING": "false",
        }
        command = [python, Path(__file__).with_name("contenders") / script]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, env=environment, text=True, **pipes)

    def play(self, email, questions, **options):
        before = self._database_cpu()
        asked = {"email": email, "questions": questions, **options}
        print(json.dumps(asked), file=self.process.stdin, flush=True)
        played = json.loads(self.process.stdout.readline() or sys.exit(f"{self.name} has stopped."))
        assert played["streamed"] == ANSWER, f"{self.name} did not stream the answer."
        database = sum(cpu - before.get(pid, 0) for pid, cpu in self._database_cpu().items())
        return played | {"with_database": played["cpu"] + database}

    def query(self, statement):
        return self.postgresql.query(statement, self.database)[0][0]

    def close(self):
        self.process.kill()

    def _database_cpu(self):
        backends = self.postgresql.query(
            f"SELECT pid FROM pg_stat_activity WHERE datname = '{self.database}'"
        )
        return {pid: int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9 for (pid,) in backends}


def play_round(contenders, model, email, number, **options):
    """Comptoir goes first, since the peers are given the records that it added to the question."""
    ours, *peers = contenders
    played = {ours: ours.play(email, [f"The vase from order {number} arrived broken."], **options)}
    questions, sent = model.last_questions(), model.last_sent()
    for peer in peers if number % 2 else peers[::-1]:
        played[peer] = peer.play(email, questions)
        assert model.last_sent() == sent, f"{peer.name} sent the model something else."
    return played


def report(title, rounds, contenders):
    ours, *peers = contenders
    print(f"\n{title}, {len(rounds)} rounds: medians, and the 10th to 90th centile of each round's ratio")
    for measure, label in (("cpu", "CPU"), ("with_database", "CPU, with PostgreSQL's"), ("wall", "Wall")):
        times = [
            f"{each.name} {statistics.median(one[each][measure] for one in rounds) * 1000:.1f} ms"
            for each in contenders
        ]
        print(f"  {label}: {', '.join(times)}")
        for peer in peers:
            ratios = statistics.quantiles([one[ours][measure] / one[peer][measure] for one in rounds], n=10)
            print(
                f"    against {peer.name}: {ratios[4]:.2f} ({ratios[0]:.2f} to {ratios[8]:.2f})", flush=True
            )


def compare(contenders, model, emails):
    ours, numbers = contenders[0], count(1)
    newcomers = [play_round(contenders, model, email, next(numbers)) for email in emails if email != REGULAR]
    report("First turn", newcomers[WARM_UP_TURNS:], contenders)

    before = [each.query(_TABLES) for each in contenders]
    for _ in range(EARLIER_TURNS):
        play_round(contenders, model, REGULAR, next(numbers))
    grown = [each.query(_TABLES) - size for each, size in zip(contenders, before, strict=True)]
    print(f"\nStorage for {EARLIER_TURNS} turns, with indexes")
    for each, size in zip(contenders, grown, strict=True):
        print(f"  {each.name}: {size / 1e6:.2f} MB (Comptoir's is {grown[0] / size:.3f} of it)")

    late = [
        play_round(contenders, model, REGULAR, next(numbers), is_cold=bool(turn % 2))
        for turn in range(LATE_TURNS)
    ]
    report(f"After {EARLIER_TURNS} turns", late[::2], contenders)
    report("The same, on a worker that must read the log again", late[1::2], contenders)
    answers = "SELECT count(*) FROM assistant_payload WHERE text::json ->> 'text' = '{}'".format
    assert ours.query("SELECT count(*) FROM assistant_request") == ours.query(answers(ANSWER)) == len(emails)


def main(peers_python):
    emails = [f"customer{number}@example.com" for number in range(WARM_UP_TURNS + FIRST_TURNS)]
    emails += [REGULAR] * (EARLIER_TURNS + LATE_TURNS)  # Each turn is about an order of its own.
    with ExitStack() as stack:
        postgresql = stack.enter_context(closing(PostgreSQL(durable=True)))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        shop, model = stack.enter_context(closing(Production(folder, postgresql))), Model()
        shop.import_rows((email, number, 1, "40.00") for number, email in enumerate(emails, 1))
        shop.python(
            "from assistant.gate.rules import change_rules; from orders.actors import SYSTEM;"
            "change_rules(actor=SYSTEM, tokens_per_customer=10**9)"
        )
        contenders = [
            stack.enter_context(closing(Contender(*each, shop, model)))
            for each in (
                ("Comptoir", sys.executable, "with_comptoir.py"),
                ("LangGraph", peers_python, "with_langgraph.py"),
                ("Agents SDK", peers_python, "with_agents_sdk.py"),
            )
        ]
        compare(contenders, model, emails)
        shop.run("audit", "verify", DATABASE_URL=postgresql.url(contenders[0].database))


if __name__ == "__main__":
    main(sys.argv[1])
