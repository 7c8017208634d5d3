from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.models import Permission
from assistant.tools.arithmetic import MAX_CHARACTERS, BadExpression, evaluate, rounded
from assistant.tools.declaration import Caller, Refusal, is_context_roomy, text_schema, tool

PLACES = 20


@tool(
    "Use for any arithmetic, except a return's amount.",
    permission=Permission.READ,
    parameters={"expression": text_schema("Such as 2*19.90 - 15%", MAX_CHARACTERS)},
    label=_("Calculating"),
    is_available=is_context_roomy,
)
def calculate(caller: Caller, expression: str) -> Json:
    try:
        number = evaluate(expression)
    except BadExpression as error:
        raise Refusal("bad_expression", str(error)) from None
    return {
        "result": rounded(number, PLACES).rstrip("0").rstrip("."),
        "is_exact": (number * 10**PLACES).denominator == 1,
        "to_the_cent": rounded(number, 2),
    }
