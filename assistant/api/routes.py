from functools import partial
from typing import Any, TypeVar
from uuid import UUID

from django.core.exceptions import BadRequest, TooManyFieldsSent, TooManyFilesSent
from django.db.models import Manager, Model, QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, QueryDict
from django.http.multipartparser import MultiPartParserError
from django.shortcuts import get_object_or_404
from django.utils import translation
from django.utils.translation import gettext as _
from ninja import File, Form, NinjaAPI, Status, UploadedFile
from ninja.errors import AuthenticationError, ValidationError
from ninja.security import HttpBearer

from assistant import gate
from assistant.api import schemas
from assistant.api.receipts import Receipt, RequestReceipt
from assistant.conversations.attachments.adding import attach_files
from assistant.conversations.attachments.knocking import COME_IN, is_knock
from assistant.conversations.languages import answer_in_language_of
from assistant.conversations.log import mark_seen, start_conversation
from assistant.conversations.messages import post_message
from assistant.conversations.taking_back import standing
from assistant.customers.identity.tokens import InvalidToken, read_token
from assistant.customers.presentation import receipts, refusals
from assistant.customers.presentation.attachments import download, files_in
from assistant.customers.presentation.cards import RequestCard
from assistant.customers.presentation.products import product_cards_in
from assistant.customers.presentation.timeline import cards_in, pickers_in, said_in
from assistant.customers.rights.export import Export
from assistant.customers.rights.holdings import Holdings
from assistant.models import Attachment, Request, Rules
from assistant.plumbing import limits
from assistant.request_kinds.exchanges.changes import TOOL as EXCHANGE
from assistant.request_kinds.returns import customer_returns
from assistant.request_kinds.returns.labels import label_download
from assistant.request_kinds.returns.sheets import VoucherSheet
from assistant.request_kinds.returns.voucher_receipts import DecisionReceipt
from assistant.tools.editors import Page
from assistant.tools.kinds import KINDS, kind_tools
from orders import queries
from orders.characters import storable
from orders.models import Customer, Order

Row = TypeVar("Row", bound=Model)


class SignedRequest(HttpRequest):
    auth: Customer


class ShopToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Customer:
        assert request.resolver_match
        signed_in = read_token(token, is_arrival=request.resolver_match.url_name == "create_conversation")
        if signed_in.language:
            translation.activate(signed_in.language)
        return signed_in.customer


api = NinjaAPI(title="Comptoir", version="1", auth=ShopToken(), docs_url=None)


def answers(success: int, schema: type | None, *problems: int) -> dict[int, Any]:
    """Any request can be malformed, unsigned or too large, or come while the database is down."""
    return {success: schema} | dict.fromkeys(sorted({400, 401, 413, 503, *problems}), schemas.Problem)


def a_file(*media_types: str) -> dict[str, Any]:
    """For the OpenAPI document, since such a reply has no schema."""
    return {"responses": {200: {"content": {media_type: {} for media_type in media_types}}}}


@api.post("/conversations", response=answers(201, schemas.Created, 404, 429))
def create_conversation(request: SignedRequest) -> Status:
    return Status(201, start_conversation(request.auth, translation.get_language()))


@api.post("/conversations/{id}/messages", response=answers(202, schemas.Accepted, 404, 422, 429))
def create_message(request: SignedRequest, id: str, message: schemas.NewMessage) -> Status:
    conversation, address = own_row(request.auth.conversations, id), request.META.get("REMOTE_ADDR", "")
    post_message(
        conversation, message.text, actor=request.auth.actor, client_id=message.client_id, address=address
    )
    return Status(202, schemas.Accepted())


@api.post(
    "/conversations/{id}/attachments",
    response=answers(202, schemas.Attached, 404, 422, 429),
    url_name="attach",
)
def create_attachments(
    request: SignedRequest, id: str, file: File[list[UploadedFile] | None] = None, client_id: Form[str] = ""
) -> Status | HttpResponse:
    conversation = own_row(request.auth.conversations, id)
    if is_knock(request):
        return HttpResponse(status=COME_IN)
    address = request.META.get("REMOTE_ADDR", "")
    sending = attach_files(
        conversation, file or [], actor=request.auth.actor, client_id=client_id, address=address
    )
    return Status(202, {"attachments": files_in(sending.entries), "refused": sending.refused})


@api.get(
    "/attachments/{id}",
    response=answers(200, None, 404, 422),
    openapi_extra=a_file("image/jpeg", "application/pdf"),
)
def read_attachment(request: SignedRequest, id: str, thumbnail: bool = False) -> HttpResponse:
    own = Attachment.objects.filter(conversation__customer=request.auth, is_taken_back=False)
    return download(own, own_row(own.only("pk"), id).pk, is_thumbnail=thumbnail)


@api.get("/conversations/{id}", response=answers(200, schemas.Conversation, 404))
def read_conversation(request: SignedRequest, id: str) -> dict[str, Any]:
    conversation = own_row(request.auth.conversations, id)
    answer_in_language_of(conversation)
    # After the state, so "idle" means that the answer is among them.
    entries = standing(list(conversation.entries))
    page = Page(entries)
    pickers = pickers_in(conversation, page)
    return {
        "id": conversation.pk,
        "state": conversation.state,
        "position": entries[-1].position if entries else 0,
        "messages": [said for each in entries if (said := said_in(each, pickers.get(each.position)))],
        "requests": [schemas.Request.of(card) for card in cards_in(page)],
        "products": [
            schemas.Product.of(card) for each in product_cards_in(entries).values() for card in each
        ],
        "attachments": files_in(entries),
    }


@api.post("/conversations/{id}/seen", response=answers(204, None, 404, 422))
def mark_conversation_seen(request: SignedRequest, id: str, seen: schemas.Seen) -> Status:
    """Staff replies that the customer has seen are not mailed to them."""
    mark_seen(own_row(request.auth.conversations, id), seen.position)
    return Status(204, None)


@api.post("/conversations/{id}/returns", response=answers(201, schemas.Request, 404, 409, 422, 429))
def start_return(request: SignedRequest, id: str, ticks: schemas.NewReturn) -> Status:
    """Puts a card in the conversation, with no message. Nothing is granted until it is confirmed."""
    return _start(request, id, customer_returns.TOOL, ticks)


@api.post("/conversations/{id}/exchanges", response=answers(201, schemas.Request, 404, 409, 422, 429))
def start_exchange(request: SignedRequest, id: str, ticks: schemas.NewExchange) -> Status:
    """As for a return. Each item names the variant wanted."""
    return _start(request, id, EXCHANGE, ticks)


@api.post("/requests/{id}/correct", response=answers(200, schemas.Request, 404, 409, 422, 429))
def correct_request(request: SignedRequest, id: str, ticks: schemas.Correction) -> schemas.Request:
    """Gives the card that takes its place, priced again. Show it, then confirm it by its own id."""
    if not ticks.model_fields_set & {"items", "fields"}:
        raise gate.InvalidChoice(_("Send items, or fields."))
    form = QueryDict(mutable=True)  # As the card's own form would send them.
    form.update(ticks.fields)
    card = gate.correct(_own_card(request, id), form or ticks.model_dump(), actor=request.auth.actor)
    return schemas.Request.of(RequestCard(card))


@api.post("/requests/{id}/confirm", response=answers(200, schemas.Request, 404, 409, 422))
def confirm_request(request: SignedRequest, id: str, choice: schemas.Confirmation) -> schemas.Request:
    confirmed = gate.confirm(_own_card(request, id), choice.remedy or "", actor=request.auth.actor)
    return schemas.Request.of(RequestCard(confirmed))


@api.post("/requests/{id}/cancel", response=answers(200, schemas.Request, 404, 409))
def cancel_request(request: SignedRequest, id: str) -> schemas.Request:
    cancelled = gate.cancel(_own_card(request, id), actor=request.auth.actor)
    return schemas.Request.of(RequestCard(cancelled))


@api.get("/requests/{id}/receipt", response=answers(200, RequestReceipt, 404))
def read_request_receipt(request: SignedRequest, id: str) -> RequestReceipt:
    """How a confirmed request of any kind was decided, and what came of it."""
    confirmed = own_row(request.auth.requests.exclude(confirmed_at=None), id)
    return RequestReceipt.of(receipts.RequestReceipt(confirmed))


@api.get("/vouchers/{code}.pdf", response=answers(200, None, 404), openapi_extra=a_file("application/pdf"))
def read_voucher_pdf(request: SignedRequest, code: str) -> HttpResponse:
    voucher = get_object_or_404(request.auth.vouchers, code=storable(code))
    return VoucherSheet(voucher, Rules.current()).as_download()


@api.get("/vouchers/{code}/label", response=answers(200, None, 404), openapi_extra=a_file("application/pdf"))
def read_voucher_label(request: SignedRequest, code: str) -> HttpResponse:
    """The file that staff attached: a PDF, or else a JPEG."""
    return label_download(get_object_or_404(request.auth.vouchers, code=storable(code)))


@api.get("/vouchers/{code}/receipt", response=answers(200, Receipt, 404))
def read_voucher_receipt(request: SignedRequest, code: str) -> Receipt:
    """How the voucher was priced and decided. Later changes to the order or the rules do not alter it."""
    return Receipt.of(DecisionReceipt.find(request.auth.vouchers.all(), storable(code)))


@api.get("/export", response=answers(200, None, 404, 429), openapi_extra=a_file("application/json"))
def read_export(request: SignedRequest) -> FileResponse:
    """All of the customer's own data, as one JSON value, with their files in base64."""
    limits.count_download(request.auth.pk)
    return Export(Holdings.of(request.auth), request.auth.actor).as_download(is_zip=False)


def own_row(rows: Manager[Row] | QuerySet[Row], row_id: str) -> Row:
    """What is someone else's, or no id at all, looks like what does not exist."""
    try:
        row = rows.filter(pk=UUID(row_id)).first()
    except ValueError:
        row = None
    if row is None:
        raise Http404
    return row


def _start(
    request: SignedRequest, id: str, tool: str, ticks: schemas.NewReturn | schemas.NewExchange
) -> Status:
    conversation = own_row(request.auth.conversations, id)
    answer_in_language_of(conversation)
    if tool not in kind_tools():  # A shop's own tool has taken its name.
        raise Http404
    order = _own_order(request, ticks.order_number)
    card = gate.start(conversation, KINDS[tool], order, ticks.model_dump(), actor=request.auth.actor)
    return Status(201, schemas.Request.of(RequestCard(card)))


def _own_order(request: SignedRequest, number: str) -> Order:
    try:
        return queries.find_order(request.auth, storable(number))
    except queries.OrderNotFound:
        raise gate.InvalidChoice(_("You have no order with this number.")) from None
    except queries.AmbiguousOrder as error:
        message = _("Several of your orders fit. Give one of: %(numbers)s.")
        raise gate.InvalidChoice(message % {"numbers": ", ".join(error.numbers)}) from None


def _own_card(request: SignedRequest, card_id: str) -> Request:
    card = own_row(request.auth.requests.select_related("conversation"), card_id)
    answer_in_language_of(card.conversation)
    return card


def _detail(error: Exception) -> str:
    if isinstance(error, AuthenticationError):
        return _("Send the shop's token as: Authorization: Bearer TOKEN")
    if isinstance(error, ValidationError):
        return "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors)
    return str(error)


def _problem(status: int, request: HttpRequest, error: Any) -> HttpResponse:
    response = api.create_response(request, {"detail": _detail(error)}, status=status)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


_STATUSES: dict[type[Exception], int] = {
    BadRequest: 400,
    MultiPartParserError: 400,
    TooManyFieldsSent: 400,
    TooManyFilesSent: 400,
    AuthenticationError: 401,
    InvalidToken: 401,
    ValidationError: 422,
    **refusals.STATUSES,
}
for _error, _status in _STATUSES.items():
    api.add_exception_handler(_error, partial(_problem, _status))
