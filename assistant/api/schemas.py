from datetime import datetime
from uuid import UUID

from ninja import Field, Schema
from pydantic import StrictInt

from assistant.actions.messages import MAX_CLIENT_ID_CHARACTERS, MAX_MESSAGE_CHARACTERS
from assistant.models import ReviewReason
from assistant.presentation.cards import RequestCard
from assistant.presentation.progress import voucher_progress
from assistant.presentation.timeline import Said
from orders import models
from orders.progress import progress_of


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


class Source(Schema):
    title: str
    url: str


class Message(Schema):
    role: str = Field(description="customer, assistant, staff or notice")
    text: str
    at: datetime
    choices: list[str] = Field(description="Suggested answers, to send back as text.")
    sources: list[Source] = Field(description="The help articles that it rests on. They also end `text`.")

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


class Voucher(Schema):
    stage: str = Field(description="awaiting_parcel, to_settle, settled, cancelled or expired")
    text: str = Field(description="Where the return stands, for the customer to read.")
    credit_code: str | None = Field(description="Store credit's code for the checkout, once it is settled.")

    @classmethod
    def of(cls, voucher: models.Voucher) -> "Voucher":
        return cls(
            stage=progress_of(voucher)["stage"],
            text=voucher_progress(voucher),
            credit_code=voucher.usable_credit_code or None,
        )


class Detail(Schema):
    label: str
    value: str


class Request(Schema):
    id: UUID
    kind: str
    state: str = Field(
        description="proposed, awaiting_approval, under_way, completed, failed, refused, cancelled or expired"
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
    question: str | None = Field(description="Show it with a proposed request: a typed yes answers it.")
    remedies: list[str]
    remedy: str | None
    staff_reason: str | None
    needs_photo: bool = Field(
        description="The shop asks for a photo. Confirmed without one, it goes to staff."
    )

    @classmethod
    def of(cls, card: RequestCard) -> "Request":
        request = card.request
        return cls(
            id=request.pk,
            kind=request.kind,
            state=request.state,
            title=card.title,
            details=[Detail(label=label, value=value) for label, value in card.details],
            outcome_unknown=request.is_outcome_unknown,
            can_cancel=request.can_be_cancelled,
            amount=request.amount,
            currency=request.currency or None,
            voucher_code=request.voucher_code,
            voucher=Voucher.of(request.voucher) if request.voucher else None,
            order_number=request.order.number if request.order else None,
            items=[
                Item(line=row.line.number, title=row.line.name, quantity=row.quantity) for row in card.rows
            ],
            question=card.question if request.state == request.State.PROPOSED else None,
            remedies=[remedy.value for remedy in request.remedies],
            remedy=request.remedy or None,
            staff_reason=request.staff_reason or None,
            needs_photo=request.is_open and ReviewReason.NO_PHOTO in request.review_reasons,
        )


class Seen(Schema):
    position: StrictInt = Field(ge=0, lt=2**31, description="That of the conversation, as it was shown.")


class Conversation(Schema):
    id: UUID
    state: str = Field(description="working, idle or with_staff")
    position: int = Field(description="It grows with each change.")
    messages: list[Message]
    requests: list[Request]
    attachments: list[Attachment]
