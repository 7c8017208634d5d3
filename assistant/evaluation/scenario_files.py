"""Reads scenario files. A fault is reported with its file, its field and its cause."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml
from django.core.exceptions import ValidationError as InvalidValue
from django.utils.translation import gettext as _
from jsonschema import Draft202012Validator, ValidationError

from assistant import Json
from assistant.evaluation.scenarios import Scenario, scenario_from
from assistant.evaluation.schema import scenario_schema
from assistant.evaluation.strict_yaml import StrictLoader
from assistant.models import Rules

SHIPPED = Path(__file__).with_name("data") / "scenarios"
MAX_FILE_BYTES = 256 * 1024
_ENDINGS = (".yaml", ".yml")

Fault = tuple[str, str]  # A field, and what is wrong with it.


class FaultyFile(Exception):
    def __init__(self, *place_and_cause: object) -> None:
        super().__init__(": ".join(str(part) for part in place_and_cause if part))


def load_scenarios(paths: Sequence[Path]) -> list[Scenario]:
    scenarios: dict[str, Scenario] = {}
    for path in _files(paths):
        for position, fields in enumerate(_documents(read_limited(path, MAX_FILE_BYTES), path), start=1):
            if error := next(Draft202012Validator(scenario_schema()).iter_errors(fields), None):
                name = fields.get("name") if isinstance(fields, dict) else None
                label = name or _("scenario %(number)s") % {"number": position}
                raise FaultyFile(path, label, field_at(error.absolute_path), cause_of(error))
            scenario = scenario_from(fields)
            if fault := next(_contradictions(scenario, fields), None):
                raise FaultyFile(path, scenario.name, *fault)
            if scenario.name in scenarios:
                raise FaultyFile(path, scenario.name, "name", _("another scenario has this name"))
            scenarios[scenario.name] = scenario
    return list(scenarios.values())


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
        elif found := sorted(each for each in path.rglob("[!.]*") if each.suffix.lower() in _ENDINGS):
            yield from found
        else:
            raise FaultyFile(path, _("this folder holds no .yaml file"))


def _documents(data: bytes, path: Path) -> list[Any]:
    """A file holds one scenario, a list of them, or several of either between `---` lines."""
    try:
        documents = [each for each in yaml.load_all(data, StrictLoader) if each is not None]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise FaultyFile(path, _("line %(number)s") % {"number": line}, error.problem) from None
    except yaml.YAMLError:
        raise FaultyFile(path, _("this is not plain text in UTF-8; save it as UTF-8")) from None
    except (KeyError, OverflowError, ValueError) as error:  # PyYAML lets these out for odd tags and escapes.
        raise FaultyFile(path, _("this is not valid YAML"), error) from None
    scenarios = [fields for each in documents for fields in (each if isinstance(each, list) else [each])]
    if not scenarios:
        raise FaultyFile(path, _("this file holds no scenario"))
    return scenarios


def read_limited(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise FaultyFile(path, error.strerror) from None
    if len(data) > max_bytes:
        cause = _("this file is over the limit of %(limit)s KiB; split it")
        raise FaultyFile(path, cause % {"limit": max_bytes // 1024})
    return data


def field_at(steps: Iterable[str | int]) -> str:
    """Lists count from 1, as an order's lines do."""
    field = ""
    for step in steps:
        offset = 0 if field.endswith(("units", "wanted")) else 1  # Their keys are line numbers already.
        field += f"[{step + offset}]" if isinstance(step, int) else f".{step}"
    return field.removeprefix(".")


def cause_of(error: ValidationError) -> str:
    if error.validator == "type" and error.validator_value == "string":
        return _("this must be text; put it in quotes")
    if error.validator == "multipleOf" or (error.validator == "type" and error.validator_value == "number"):
        return _("write an amount such as 19.90, with no quotes and at most two decimals")
    if error.validator == "pattern":
        return _("this must not be blank")
    # The message starts with the value, which may be a whole page.
    return re.sub(r"^(.{60}).{20,}(.{140})$", r"\1 … \2", error.message)


def _contradictions(scenario: Scenario, fields: Json) -> Iterator[Fault]:
    yield from _order_faults(scenario)
    try:
        Rules._meta.get_field("label_link").clean(fields.get("label_link", ""), None)
    except InvalidValue as error:
        yield "label_link", error.messages[0]
    expected = ("vouchers", "granted", "awaiting_approval")
    groups = {"wishes": fields["wishes"]} | {
        f"expect.{name}": fields["expect"].get(name, []) for name in expected
    }
    line_counts = {order.number: len(order.lines) for order in scenario.orders}
    for group, items in groups.items():
        for position, item in enumerate(items, start=1):
            order, units = item.get("order"), item.get("units", {})
            if order and order not in line_counts:
                cause = _("“%(number)s” is not among the scenario's orders") % {"number": order}
                yield f"{group}[{position}].order", cause
            elif units and max(units) > line_counts[order]:
                cause = _("the order has no line %(line)s") % {"line": max(units)}
                yield f"{group}[{position}].units", cause
            elif item.get("wanted", units).keys() != units.keys():
                yield f"{group}[{position}].wanted", _("give the same lines as in units")


def _order_faults(scenario: Scenario) -> Iterator[Fault]:
    for position, order in enumerate(scenario.orders, start=1):
        if scenario.order(order.number) is not order:
            yield f"orders[{position}].number", _("another order has this number")
        if order.discount_cents > sum(line.quantity * line.unit_price_cents for line in order.lines):
            yield f"orders[{position}].discount", _("this is more than the items cost")
        if order.discount_cents and order.lines[0].paid_cents is not None:
            yield f"orders[{position}].discount", _("give either this or what was paid for the lines")
