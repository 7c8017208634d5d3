"""Safe YAML, less what would let a file mean something other than it seems to."""

import re
from decimal import Decimal
from typing import Any

import yaml
from django.utils.translation import gettext as _

from orders.characters import storable

MAX_DEPTH = 20


class StrictLoader(yaml.SafeLoader):
    _depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        mark = self.peek_event().start_mark  # type: ignore[no-untyped-call]
        if self.check_event(yaml.AliasEvent):  # A few of these can stand for gigabytes.
            raise _error(_("aliases (*name) are not supported; write the value out"), mark)
        if self._depth >= MAX_DEPTH:
            raise _error(_("this is nested too deeply"), mark)
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping, seen = super().construct_mapping(node, deep), set()
        for key, _value in node.value:
            if key.value in seen:  # YAML would silently keep the last.
                raise _error(_("“%(field)s” is given twice") % {"field": key.value}, key.start_mark)
            seen.add(key.value)
        return mapping


def _error(problem: str, mark: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=mark)


def _number_or_text(_loader: StrictLoader, node: Any) -> int | Decimal | str:
    """Only plain numbers are numbers: to YAML, 0042 is 34 and 1:30 is 90. Amounts stay exact."""
    text = str(node.value)
    if not re.fullmatch(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,6})?", text):
        return text
    return Decimal(text) if "." in text else int(text)


def _text(loader: StrictLoader, node: Any) -> str:
    text = str(loader.construct_scalar(node))
    if storable(text) != text:
        raise _error(_("this text holds a control character"), node.start_mark)
    return text


StrictLoader.add_constructor("tag:yaml.org,2002:str", _text)
for _tag in ("int", "float", "timestamp"):
    StrictLoader.add_constructor(f"tag:yaml.org,2002:{_tag}", _number_or_text)
