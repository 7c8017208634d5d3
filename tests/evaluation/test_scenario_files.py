from collections import Counter

import pytest

from assistant.evaluation.scenario_files import MAX_FILE_BYTES, SHIPPED, FaultyFile, load_scenarios

GOOD = """\
name: mug
language: fr
orders: [{number: "42", lines: [{title: Théière, price: 19.90}]}]
wishes: [{says: Cassée, order: "42", units: {1: 1}, reason: damaged}]
expect: {handoff: allowed}
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.yaml"


def test_at_least_forty_are_shipped_and_half_are_french():
    languages = Counter(scenario.language for scenario in load_scenarios([SHIPPED]))
    assert languages["fr"] == languages["en"] >= 20


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_as_windows_saves_it(path, encoding):
    path.write_text(GOOD.replace('"42"', "0042"), encoding=encoding, newline="\r\n")
    (order,) = load_scenarios([path.parent])[0].orders
    assert (order.number, order.lines[0].title, order.lines[0].unit_price_cents) == ("0042", "Théière", 19_90)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("damaged", "broken", "mug: wishes[1].reason: 'broken' is not one of"),
        ("19.90", "19.999", "mug: orders[1].lines[1].price: write an amount such as 19.90"),
        ("19.90", ".nan", "mug: orders[1].lines[1].price: write an amount such as 19.90"),
        ('number: "42"', "number: 42", "mug: orders[1].number: this must be text"),
        ('order: "42"', 'order: "43"', "mug: wishes[1].order: “43” is not among"),
        ("{1: 1}", "{2: 1}", "mug: wishes[1].units: the order has no line 2"),
        ("{1: 1}", "{1: 0}", "mug: wishes[1].units[1]: 0 is less than"),
        ("lines:", "discount: 20, lines:", "mug: orders[1].discount: this is more than"),
        ("handoff", "handof", "mug: expect: Additional properties are not allowed ('handof'"),
        ("name: mug\n", "", "scenario 1: 'name' is a required property"),
        ("language: fr", "language: fr\nlanguage: en", "line 3: “language” is given twice"),
        ("language: fr", "\tlanguage: fr", "line 2: "),
        ("Cassée", '"\\0"', "line 4: this text holds a control character"),
        ("mug", "!!python/name:os.getcwd", "line 1: could not determine a constructor"),
        ("mug", "!!bool mug", "this is not valid YAML"),
        ("mug", "[&a [1], *a]", "line 1: aliases"),
        ("mug", "[" * 30, "line 1: this is nested too deeply"),
        pytest.param(GOOD, "# Nothing yet", "this file holds no scenario", id="empty"),
        pytest.param(GOOD, f"{GOOD}---\n{GOOD}", "mug: name: another scenario has this name", id="twice"),
        pytest.param("mug", "m" * MAX_FILE_BYTES, "this file is over the limit of 256 KiB", id="large"),
    ],
)
def test_a_fault_is_named_with_its_file_and_field(path, old, new, message):
    path.write_text(GOOD.replace(old, new), encoding="utf-8")
    with pytest.raises(FaultyFile) as raised:
        load_scenarios([path])
    assert str(raised.value).startswith(f"{path}: {message}")


def test_a_file_that_cannot_be_read_is_named(path):
    with pytest.raises(FaultyFile, match=r"mine\.yaml: No such file"):
        load_scenarios([path])
    path.write_text(GOOD, encoding="cp1252")
    with pytest.raises(FaultyFile, match="save it as UTF-8"):
        load_scenarios([path])
