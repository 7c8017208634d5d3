"""What must hold for any input: a parser refuses it by name, or gives something that can be stored."""

import ast
import json
import operator
import re
from contextlib import suppress
from fractions import Fraction
from io import BytesIO

from django.db import transaction

from assistant.knowledge.help import markup
from assistant.knowledge.help.importing import Importer
from assistant.knowledge.skills.actions import add_skill
from assistant.knowledge.skills.types import Problem
from assistant.knowledge.skills.uploads import read_upload
from assistant.language.llm.providers import remote_model
from assistant.language.llm.transport import encoded
from assistant.language.llm.types import ModelError, Prompt
from assistant.models import Article
from assistant.tools.arithmetic import BadExpression, evaluate, rounded
from orders.actors import SYSTEM
from orders.imports.importer import import_stream
from orders.imports.options import Options
from orders.models import Order
from tests.fuzz import samples
from tests.language.llm import wire
from tests.support.scripted import DONE, chunk

_OPERATORS = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv},
    **{ast.Pow: operator.pow, ast.USub: operator.neg, ast.UAdd: operator.pos},
}


def stream(provider, data):
    """However it is cut, it reads the same."""
    assert _outcome([data], provider) == _outcome(_pieces(data), provider)


def prompted(provider, data):
    text = data.decode(errors="replace")
    cuts = ([text], _pieces(text))
    whole, cut = (_outcome([*(chunk({"content": piece}) for piece in each), DONE], provider) for each in cuts)
    assert whole == cut


def _pieces(whole):
    size = len(whole) % 7 + 1 + len(whole) // 100
    return [whole[start : start + size] for start in range(0, len(whole), size)]


def _outcome(chunks, provider):
    try:
        reply = wire.read(chunks, provider)
    except ModelError as error:
        return error.failure
    _assert_storable([reply.text, reply.reasoning, reply.echo, *map(vars, reply.calls)])
    model = remote_model(f"{provider}:m", "http://127.0.0.1/v1", "")
    json.loads(encoded(model.request_body(Prompt("", (), (reply,)))), parse_constant=_not_json)
    return reply.text, reply.reasoning, [(call.name, call.arguments) for call in reply.calls]


def _not_json(constant):
    raise AssertionError(f"{constant} would be sent back to the provider")


def _assert_storable(value):
    """As PostgreSQL's jsonb asks."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    assert b"\\u0000" not in text.replace(b"\\\\", b"")


@transaction.atomic
def orders(_name, data):
    report = import_stream(BytesIO(data), actor=SYSTEM, source="shop", dry_run=False, options=Options())
    _assert_storable(report.as_json())
    for order in Order.objects.all():
        paid = [line.paid_cents for line in order.lines.all()]
        assert min(paid) >= 0 and sum(paid) + order.shipping_cents == order.total_cents
    transaction.set_rollback(True)


@transaction.atomic
def help_file(name, data):
    importer = Importer(actor=SYSTEM)
    importer.add_file(name, data)
    _assert_storable(importer.report.as_json())
    for article in Article.objects.all():
        assert not re.search(r'<(?:script|img|iframe)|<a href="javascript', markup.render(article.body, {}))
    transaction.set_rollback(True)


@transaction.atomic
def skill(name, data):
    try:
        read = read_upload(BytesIO(data), name)
        add_skill(read, actor=SYSTEM)
        problems = read.warnings
    except Problem as problem:
        problems = [problem]
    _assert_storable([str(problem) for problem in problems])
    transaction.set_rollback(True)


def calculator(_kind, data):
    """Where Python reads the expression too, they agree."""
    text = data.decode(errors="replace")
    with suppress(BadExpression):
        number = evaluate(text)
        assert abs(Fraction(rounded(number, 2)) - number) <= Fraction(1, 200)
        if re.fullmatch(r"[-+*/(). 0-9]+", text):
            quoted = re.sub(r"[0-9.]+", r'"\g<0>"', text.strip())
            assert number == _in_fractions(ast.parse(quoted, mode="eval").body)


def _in_fractions(node):
    if isinstance(node, ast.Constant):
        return Fraction(node.value)
    operands = [node.operand] if isinstance(node, ast.UnaryOp) else [node.left, node.right]
    return _OPERATORS[type(node.op)](*map(_in_fractions, operands))


TARGETS = {
    "streams": (stream, samples.streams),
    "prompted": (prompted, samples.prompted),
    "order-csv": (orders, samples.order_tables),
    "order-json": (orders, samples.order_json),
    "order-xlsx": (orders, samples.workbooks),
    "help": (help_file, samples.help_files),
    "skills": (skill, samples.skills),
    "calculator": (calculator, samples.expressions),
}
