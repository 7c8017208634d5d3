import pytest
from django.db import connection, transaction

from assistant.backoffice.knowledge.search_status import search_status
from assistant.harness.runtime.sweeper import upkeep
from assistant.knowledge import embedders
from assistant.knowledge.help import names, nearest, vectors
from assistant.knowledge.help.articles import Document, delete_article, save_article
from assistant.knowledge.help.graph import Background, Purchase
from assistant.knowledge.help.search import search
from assistant.knowledge.help.stamps import stamps
from assistant.models import Embedding
from orders.actors import SYSTEM
from tests.support.help import add_article, found
from tests.support.jobs import run_jobs, run_jobs_later

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def shop():
    add_article("cats", "Beds for cats", "Cats like our round beds.")
    add_article("small", "Filter VX-200", "The filter lasts a month.")
    add_article("large", "Filter VX-2000", "The filter lasts a year.")
    add_article("refunds", "Refunds", "We reimburse you within five days of receiving the goods.")
    add_article("broderie", "Écussons brodés", "Nous brodons vos initiales à la main.", "fr")


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("ECUSSON BRODE", "broderie"),
        ("broder une initiale", "broderie"),
        ("ecusons", "broderie"),
        ("refunded", "refunds"),
        ("I want my money back", "refunds"),
        ("vx200", "small"),
        ("filter vx 2000", "large"),
        ("how long does the VX-200 last?", "small"),
    ],
)
def test_keywords_are_stemmed_blind_to_accents_and_exact_on_codes(shop, query, first):
    assert found(query)[0] == first


def test_what_the_help_does_not_hold_is_not_found(shop):
    for query in ("Who won the marathon?", "VX-20", "", "the of", "\" OR * NEAR( '; -- & | ! :*", "\ud800"):
        assert found(query) == [], query


def test_search_follows_each_change_at_once():
    article = add_article("a", "Engraving", "We engrave pens.")
    assert found("pens") == ["a"]
    changed = Document("a", "Engraving", "We engrave watches.", "en")
    save_article(article, changed, is_published=True, actor=SYSTEM)
    assert (found("pens"), found("watches")) == ([], ["a"])
    save_article(article, changed, is_published=False, actor=SYSTEM)
    assert found("watches") == []
    save_article(article, changed, is_published=True, actor=SYSTEM)
    delete_article(article, actor=SYSTEM)
    assert found("watches") == []


def test_a_bilingual_help_answers_in_the_questions_language():
    add_article("pay", "Payment", "We take PayPal.")
    add_article("pay", "Paiement", "Nous acceptons PayPal.", "fr")
    for query, usual, expected in [("Do you take PayPal?", "fr", "en"), ("paypal", "fr", "fr")]:
        assert [each.article.language for each in search(query, language=usual).passages] == [expected]


def test_the_graph_leads_from_the_order_to_its_product_and_carrier():
    add_article("pan", "Your cast iron pan", "## Cleaning\nWipe it with oil.")
    add_article("rug", "Wool rugs", "## Cleaning\nShake it outside.")
    add_article("mat", "The blue one", "## Cleaning\nFor MAT-77, use soap.")
    add_article("ups", "UPS", "If you miss the driver, he comes again.")
    add_article("dpd", "DPD", "If you miss the driver, go to the depot.")
    for purchase, expected in [
        (("", "Wool rug, 2 m"), "rug"),
        (("", "Iron pan"), "pan"),
        (("mat77", "X"), "mat"),
    ]:
        assert found("how do I clean it?", background=Background([Purchase(*purchase)]))[0] == expected
    rug = Background([Purchase("", "Wool rug")])
    assert found("how do I clean a cast iron pan?", background=rug)[0] == "pan"
    for number, expected in [("1z 999 aa1 01 2345 6784", "ups"), ("01234567890123", "dpd")]:
        assert (
            found("I missed the driver", background=Background((), {names.carrier_of(number)}))[0] == expected
        )


def test_it_is_what_was_bought_even_if_another_page_has_the_questions_very_word():
    add_article("pan", "Iron pan", "## How to clean it\nClean it with oil, and keep it clean.")
    add_article("rug", "Wool rug", "Wash it cold.")
    rug = Background([Purchase("", "Wool rug")])
    assert found("how do I clean it?", background=rug)[0] == "rug"
    assert found("how do I clean the pan?", background=rug)[0] == "pan"


def test_an_it_that_could_be_any_product_is_only_a_weak_match():
    for key in ("pan", "rug", "mug"):
        add_article(key, f"Your {key}", "## How to clean\nClean it with water.")
    sofa, rug = (Background([Purchase("", title)]) for title in ("Sofa", "Rug"))
    cases = [("it", sofa), ("my sofa", None), ("it", rug), ("my rug", None)]
    matches = [search(f"how do I clean {it}?", language="en", background=order).match for it, order in cases]
    assert matches == ["weak", "weak", "good", "good"]


def test_a_question_on_policy_is_not_drawn_to_the_product():
    add_article("damage", "Our promise", "We replace what is broken.")
    add_article("mug", "Clay mug", "A broken mug can be glued.")
    assert found("what if it is broken?", background=Background([Purchase("", "Clay mug")]))[0] == "damage"


@pytest.mark.parametrize(
    ("language", "lookalike", "real", "topic"),
    [
        ("fr", "mes livres", "bien livrés", "delivery"),
        ("fr", "vous devez", "vos devis", "quote"),
        ("fr", "Comptez deux jours", "mon compte", "account"),
        ("en", "our customers", "the customs", "abroad"),
    ],
)
def test_a_word_that_only_shares_a_stem_names_no_topic(language, lookalike, real, topic):
    assert topic not in names.topics_in(lookalike, language)
    assert topic in names.topics_in(real, language)


def spaces():
    return set(Embedding.objects.values_list("space", flat=True))


def test_vectors_find_what_keywords_cannot(endpoint, shop):
    assert search("kitties", language="en").ranked == []
    assert "5 passages are being indexed" in search_status()
    run_jobs()
    assert search("kitties", language="en").ranked[0].passage.article.key == "cats"
    assert search_status() == ""


def test_a_change_of_embedder_reindexes_and_never_mixes_vectors(endpoint, shop, settings):
    run_jobs()
    (first,) = spaces()
    settings.EMBEDDER = "compatible:second"
    assert not any(each.has_vectors for each in search("beds for cats", language="en").ranked)
    assert found("beds for cats") == ["cats"]
    upkeep()
    run_jobs()
    (second,) = spaces() - {first}
    assert search("kitties", language="en").ranked[0].passage.article.key == "cats"

    endpoint.dimensions = 48  # The server has another model under the same name.
    assert found("beds for cats") == ["cats"]
    run_jobs()
    assert spaces() == {first, second.replace("_64", "_48")}
    assert search("kitties", language="en").ranked[0].passage.article.key == "cats"


def test_two_embedders_do_not_undo_each_others_work_and_a_third_drops_the_oldest(endpoint, shop, settings):
    def texts_sent_for(name):
        settings.EMBEDDER = f"compatible:{name}"
        endpoint.requests.clear()
        vectors.embed_now()
        return sum(len(body["input"]) for *_, body in endpoint.requests)

    assert [texts_sent_for(name) > 1 for name in "ababcba"] == [True, True, False, False, True, False, True]
    assert len(spaces()) == 2


def test_a_new_article_does_not_lose_for_lack_of_vectors(endpoint, shop):
    run_jobs()
    add_article("dogs", "Beds for dogs", "Dogs like our square beds.")
    assert found("beds for dogs")[0] == "dogs"


def test_keywords_serve_while_the_endpoint_is_down_and_staff_are_told(endpoint, shop):
    endpoint.failure = (503, '{"error": {"message": "Overloaded"}}')
    run_jobs()
    assert found("beds for cats") == ["cats"]
    assert "Overloaded" in search_status()
    endpoint.failure = None
    run_jobs_later()
    assert not vectors.without_vectors(embedders.configured()).exists()

    endpoint.failure = (401, '{"error": {"message": "Revoked"}}')  # With nothing left to index.
    assert found("beds for cats") == ["cats"]
    run_jobs()
    assert "Revoked" in search_status()
    assert "Revoked" in vectors.embed_now()


@pytest.mark.needs_postgresql  # SQLite has no HNSW index.
def test_postgresql_searches_through_its_hnsw_index(endpoint, shop):
    run_jobs()
    row = Embedding.objects.filter(kind="heading").first()
    with transaction.atomic():
        nearest.keep_indexes([])  # As after `move_to_postgres`.
    upkeep()
    statements = []

    def note(execute, sql, params, *rest):
        statements.append((sql, params))
        return execute(sql, params, *rest)

    with connection.execute_wrapper(note):
        assert nearest.nearest_passages(row.space, row.vector, 3, stamps().vectors)[0] == row.passage_id
    sql, params = statements[-1]
    with connection.cursor() as cursor:
        cursor.execute("SET enable_sort = off")  # The table is too small for the planner to choose it.
        cursor.execute(f"EXPLAIN {sql}", params)
        plan = str(cursor.fetchall())
        cursor.execute("RESET enable_sort")
    assert f"help_hnsw_{row.space}" in plan
