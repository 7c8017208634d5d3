"""Imports and searches 10,000 and 100,000 variants, on each engine: `make bench-products`. Linux only.

Each size has its own database and process. The two take turns at searching, so both meet the same load.
"""

import argparse
import csv
import json
import random
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from tests.benchmarks.importing import measure
from tests.support.environment import ROOT
from tests.support.product import Product
from tests.support.production import SECRET_KEY
from tests.support.servers import PostgreSQL

GOODS = ["Chemise", "Robe", "Pull", "Pantalon", "Veste", "Écharpe", "Coussin", "Nappe", "Plaid", "Rideau"]
MATERIALS = ["lin", "coton", "laine", "soie", "velours"]
COLOURS = ["Bleu", "Rouge", "Vert", "Noir", "Blanc", "Gris"]
SIZES = ["S", "M", "L", "XL"]
SYLLABLES = [consonant + vowel for consonant in "bdfglmnprtv" for vowel in "aiou"]
ROUNDS = 40
# Each of the goods is a tenth of the catalogue, and each material a fifth.
QUESTIONS = {
    "a product's name": "{goods} {name}",
    "a SKU": "{sku}",
    "a name with a typo": "{goods} {typo}",
    "one common word": "chemises",
    "a whole question of common words": "Bonjour, avez-vous une robe en lin bleue en taille M ?",
    "two common words that never meet": "robe coussin",
    "a common word, within a price": "pull 40 € max",
    "a common word, at a price that none has": "pull à moins de 5 €",
    "nothing": "tondeuse électrique",
}
SEARCHER = """
import django, json, sys, time
django.setup()
from assistant.tools.products import search_products
for line in sys.stdin:
    started = time.perf_counter()
    found = search_products.run(None, line.strip()).content["products"]
    print(json.dumps([time.perf_counter() - started, [each["title"] for each in found]]), flush=True)
"""


def catalogue(variants, per_product):
    """A smaller one is the start of a larger."""
    draw = random.Random(0)
    for number in range(variants // per_product):
        goods, name = draw.choice(GOODS), "".join(draw.choices(SYLLABLES, k=4))
        title, colour = f"{goods} en {draw.choice(MATERIALS)} {name.title()}", draw.choice(COLOURS)
        price, stocks = f"{draw.randint(10, 150)}.90", draw.choices([0, 3, 12, ""], k=per_product)
        for size, stock in zip(draw.sample(SIZES, per_product), stocks, strict=True):
            options, url = f"Taille: {size}; Couleur: {colour}", f"https://shop.example/p/{number}"
            yield [number, title, f"P{number:06}-{size}", options, price, "EUR", stock, url]


def load(folder, postgresql, variants, per_product):
    folder.mkdir()
    database = postgresql and postgresql.new_database()
    settings = {"DATABASE_URL": postgresql.url(database), "SECRET_KEY": SECRET_KEY} if postgresql else {}
    shop, path = Product(folder, **settings), folder / "products.csv"
    shop.run("migrate")
    with path.open("w", newline="", encoding="utf-8") as file:
        header = ["product_id", "title", "sku", "options", "price", "currency", "stock", "url"]
        csv.writer(file).writerows([header, *catalogue(variants, per_product)])
    for step in ("first import", "again"):
        result, figures = measure(shop, path, "import_products")
        assert (result["variants"], result["skipped"]) == (variants, [])
        print(f"  {variants} variants, {step}: {figures}", flush=True)
    return shop


def ask(searcher, question):
    print(question, file=searcher.stdin, flush=True)
    return json.loads(searcher.stdout.readline())


def compare(searchers, rows):
    for label, wording in QUESTIONS.items():
        times = [[] for _each in searchers]
        for _product, title, sku, *_rest in random.Random(1).sample(rows, ROUNDS):
            goods, *_material, name = title.split()
            question = wording.format(goods=goods, name=name, sku=sku, typo=name[:3] + name[4:])
            for searcher, own in zip(searchers, times, strict=True):
                seconds, titles = ask(searcher, question)
                assert title in titles or "{" not in wording, question
                own.append(seconds * 1000)
        small, large = map(statistics.median, times)
        fastest = f"fastest {min(times[0]):.1f} and {min(times[1]):.1f}"
        print(f"  {label}: {small:.1f} and {large:.1f} ms, ratio {large / small:.2f} ({fastest})", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variants", type=int, default=100_000)
    parser.add_argument("--per-product", type=int, choices=[1, 2, 4], default=4)
    parser.add_argument(
        "--engines", nargs="+", choices=["sqlite", "postgresql"], default=["sqlite", "postgresql"]
    )
    flags = parser.parse_args()
    sizes = (flags.variants // 10, flags.variants)
    for engine in flags.engines:
        print(engine, flush=True)
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            postgresql = (
                stack.enter_context(closing(PostgreSQL(durable=True))) if engine == "postgresql" else None
            )
            searchers = []
            for size in sizes:
                shop = load(folder / str(size), postgresql, size, flags.per_product)
                environment = shop.environment | {"DJANGO_SETTINGS_MODULE": "assistant.config.settings"}
                pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
                searcher = subprocess.Popen(
                    [sys.executable, "-c", SEARCHER], env=environment, cwd=ROOT, **pipes
                )
                searchers.append(stack.enter_context(searcher))
            compare(searchers, list(catalogue(sizes[0], flags.per_product)))


if __name__ == "__main__":
    main()
