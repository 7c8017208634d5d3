from datetime import datetime
from uuid import UUID

from django.utils.translation import gettext as _
from ninja import Field, Schema
from pydantic import BaseModel, ConfigDict, StrictInt, field_validator

from assistant import Json
from assistant.conversations.messages import MAX_CLIENT_ID_CHARACTERS, MAX_MESSAGE_CHARACTERS
from assistant.customers.presentation.cards import RequestCard
from assistant.customers.presentation.products import ProductCard
from assistant.customers.presentation.progress import progress_text
from assistant.customers.presentation.sending import Sending
from assistant.customers.presentation.timeline import Said
from assistant.models import ReviewReason
from assistant.request_kinds.returns.terms import MOST_LINES
from assistant.tools.products import variant_facts
from assistant.tools.request_facts import voucher_standing
from orders import models
from orders.money import plain_amount


class Problem(Schema):
    detail: str


class Created(Schema):
    id: UUID


class Accepted(Schema):
    accepted: bool = True


class NewMessage(Schema):
    text: str = Field(description=f"At most {MAX_MESSAGE_CHARACTERS} characters.")
    client_id: str = Field(
        "",
        max_length=MAX_CLIENT_ID_CHARACTERS,
        description="The same id again adds nothing, so retry freely.",
    )


class Confirmation(Schema):
    remedy: str | None = Field(None, description="One of the request's `remedies`, if it has any.")


class PickedItem(Schema):
    line: StrictInt
    quantity: StrictInt
    sku: str | None = Field(
        None, max_length=1000, description="In an exchange: a choice's, or words if it has none."
    )


class Ticks(Schema):
    items: list[PickedItem] = Field(
        max_length=MOST_LINES, description="All that the card is to hold, each line once."
    )
    reason: str | None = Field(
        None, max_length=100, description="Left out, a card keeps its own, and a new one is changed_mind."
    )
    fit: str | None = Field(None, max_length=100, description="too_small or too_big, for changed_mind.")

    @field_validator("items")
    @classmethod
    def has_each_line_once(cls, items: list[PickedItem]) -> list[PickedItem]:
        if len({(item.line, item.sku) for item in items}) < len(items):
            raise ValueError(_("a line is given twice"))
        return items


class Correction(Ticks):
    items: list[PickedItem] = Field(
        [], max_length=MOST_LINES, description="For a card with a `picker`: all that it is to hold."
    )
    fields: dict[str, str] = Field({}, max_length=50, description="For a card with `fields`: all, by name.")


class NewReturn(Ticks):
    order_number: str = Field(min_length=1, max_length=100)


class NewExchange(Schema):
    order_number: str = Field(min_length=1, max_length=100)
    items: list[PickedItem] = Field(max_length=MOST_LINES)


class VariantChoice(Schema):
    sku: str
    options: str
    label: str
    is_in_stock: bool | None = Field(description="Null if it is not known: staff then decide.")
    difference: str | None = Field(description="For one unit. Below zero, it goes back to the customer.")


class VariantLine(Schema):
    line: int
    title: str
    most: int
    quantity: int = Field(description="0 if it is not ticked.")
    sku: str | None
    choices: list[VariantChoice] = Field(description="Empty if the customer types their wish, as `sku`.")


class VariantPicker(Schema):
    order_number: str
    lines: list[VariantLine]


class PickerLine(Schema):
    line: int
    title: str
    most: int
    quantity: int = Field(description="0 if it is not ticked.")


class Picker(Schema):
    order_number: str
    lines: list[PickerLine] = Field(description="All that can be returned.")
    reason: str | None = Field(description="Null if it is not known: the customer must then choose one.")
    fit: str | None


class Source(Schema):
    title: str
    url: str


class Message(Schema):
    role: str = Field(description="customer, assistant, staff or notice")
    text: str
    at: datetime
    choices: list[str] = Field(description="Suggested answers, to send back as text.")
    sources: list[Source] = Field(description="The help articles that it rests on. They also end `text`.")
    picker: Picker | None = Field(description="Ticks to show under it, with which to start a return.")
    variant_picker: VariantPicker | None = Field(description="The same, for an exchange.")

    @staticmethod
    def resolve_variant_picker(said: Said) -> Json | None:
        return said.picker.api_fields.get("variant_picker") if said.picker else None

    @staticmethod
    def resolve_picker(said: Said) -> Json | None:
        return said.picker.api_fields.get("picker") if said.picker else None

    @staticmethod
    def resolve_text(said: Said) -> str:
        """So that a client that shows only the text still cites."""
        cited = (f"{each['title']}: {each['url']}" for each in said.sources if each["url"] not in said.text)
        return "\n\n".join([said.text, *cited])


class Attachment(Schema):
    id: UUID
    kind: str = Field(description="photo or pdf")
    name: str
    at: datetime
    size_bytes: int = Field(description="As stored: a photo is a JPEG, scaled down.")
    width: int | None
    height: int | None
    pages: int | None
    sender: str = Field(description="customer or staff")


class RefusedFile(Schema):
    name: str
    detail: str


class Attached(Schema):
    attachments: list[Attachment]
    refused: list[RefusedFile] = Field(description="Those of the files that were not kept, and why.")


class Item(Schema):
    line: int
    title: str
    quantity: int


class Parcel(Schema):
    return_address: str
    instructions: str
    postage_payer: str | None = Field(description="customer or shop")
    label_link: str | None
    has_label_file: bool = Field(description="If so, read it at /vouchers/{code}/label.")

    @classmethod
    def of(cls, sending: Sending) -> "Parcel":
        address, instructions = (text for _heading, text in sending.rows)
        return cls(
            return_address=address,
            instructions=instructions,
            postage_payer=sending.voucher.postage_payer or None,
            label_link=sending.label_link or None,
            has_label_file=bool(sending.voucher.label_ending),
        )


class Voucher(Schema):
    stage: str = Field(description="awaiting_parcel, to_settle, settled, cancelled or expired")
    text: str = Field(description="Where the return stands, for the customer to read.")
    credit_code: str | None = Field(description="Store credit's code for the checkout, once it is settled.")
    amount: str = Field(description="What it gives today, after any fee.")
    fee: str = Field(description="Taken off a refund or a credit already. For a replacement, it is to pay.")
    sending: Parcel | None = Field(description="While a parcel is awaited.")

    @classmethod
    def of(cls, voucher: models.Voucher, sending: Sending | None) -> "Voucher":
        progress = voucher_standing(voucher)
        return cls(
            stage=progress["stage"],
            text=progress_text(progress, voucher.remedy, voucher.currency),
            amount=progress.get("amount") or plain_amount(voucher.amount_cents, voucher.currency),
            fee=plain_amount(voucher.fee_cents, voucher.currency),
            sending=Parcel.of(sending) if sending else None,
            credit_code=voucher.usable_credit_code or None,
        )


class Detail(Schema):
    label: str
    value: str


class Choice(Schema):
    value: str
    label: str


class CardField(Schema):
    name: str
    label: str
    value: str
    choices: list[Choice] = Field(description="Empty if it is typed.")


class Request(BaseModel):
    """A kind may add fields of its own."""

    model_config = ConfigDict(extra="allow")

    id: UUID
    kind: str
    state: str = Field(
        description="proposed, awaiting_approval, under_way, completed, failed, refused, cancelled or expired"
    )
    state_label: str = Field(
        description="To show. A request stays completed when its voucher is cancelled, and this says so."
    )
    title: str
    details: list[Detail] = Field(description="What a request that is not a return will do. Show all of it.")
    outcome_unknown: bool = Field(description="It was sent, and staff are checking whether it was done.")
    can_cancel: bool
    amount: str | None
    currency: str | None
    voucher_code: str | None
    voucher: Voucher | None
    order_number: str | None
    items: list[Item]
    reason: str | None
    fit: str | None
    picker: Picker | None = Field(description="What the customer may still change on a proposed return.")
    variant_picker: VariantPicker | None = Field(None, description="The same, on a proposed exchange.")
    fields: list[CardField] = Field(description="What they may still change on another proposed request.")
    original_id: UUID | None = Field(description="If it was corrected, the first card, whose place it takes.")
    question: str | None = Field(description="Show it with a proposed request: a typed yes answers it.")
    remedies: list[str]
    remedy: str | None
    staff_reason: str | None
    needs_photo: bool = Field(
        description="The shop asks for a photo. Confirmed without one, it goes to staff."
    )

    @classmethod
    def of(cls, card: RequestCard) -> "Request":
        request, kind = card.request, card.kind
        particular: Json = {"reason": None, "fit": None, "picker": None, "fields": []}
        particular |= kind.api_fields(request) | (card.editor.api_fields if card.editor else {})
        return cls(
            id=request.pk,
            kind=kind.public_name(request),
            state=request.state,
            state_label=request.get_state_display(),
            title=card.title,
            details=[Detail(label=label, value=value) for label, value in card.details],
            outcome_unknown=request.is_outcome_unknown,
            can_cancel=request.can_be_cancelled,
            amount=request.amount,
            currency=request.currency or None,
            voucher_code=request.voucher_code,
            voucher=Voucher.of(request.voucher, card.sending) if request.voucher else None,
            order_number=request.order.number if request.order else None,
            items=[
                Item(line=row.line.number, title=row.line.name, quantity=row.quantity) for row in card.rows
            ],
            original_id=request.original_id,
            question=card.question if request.state == request.State.PROPOSED else None,
            remedies=[remedy.value for remedy in card.remedies],
            remedy=request.remedy or None,
            staff_reason=request.staff_reason or None,
            needs_photo=request.is_open and ReviewReason.NO_PHOTO in request.review_reasons,
            **particular,
        )


class Variant(Schema):
    sku: str
    options: str
    price: str
    currency: str
    availability: str = Field(description="in_stock, out_of_stock or unknown, as it is now.")


class Product(Schema):
    title: str
    url: str | None
    variants: list[Variant]
    at: datetime = Field(description="When it was found, which places it among the messages.")

    @classmethod
    def of(cls, card: ProductCard) -> "Product":
        variants = [Variant(**variant_facts(each)) for each in card.variants]
        return cls(title=card.product.title, url=card.url or None, variants=variants, at=card.at)


class Seen(Schema):
    position: StrictInt = Field(ge=0, lt=2**31, description="That of the conversation, as it was shown.")


class Conversation(Schema):
    id: UUID
    state: str = Field(description="working, idle or with_staff")
    position: int = Field(description="It grows with each change.")
    messages: list[Message]
    requests: list[Request]
    products: list[Product] = Field(description="The cards of the products that were found.")
    attachments: list[Attachment]
