"""The routes by which a client asks its customer whether the matter is solved, or gets them a person."""

from datetime import datetime

from django.utils.translation import gettext as _
from ninja import Field, Schema
from ninja.errors import HttpError
from pydantic import StrictBool

from assistant.api.routes import SignedRequest, answers, api, own_row
from assistant.conversations.handover import ask_for_a_person, may_offer_a_person
from assistant.conversations.outcomes import Stage, give_outcome, stage_of
from assistant.models import Conversation, Rules
from assistant.plumbing.hours import team_back_at


class NewOutcome(Schema):
    is_solved: StrictBool
    wants_person: StrictBool = Field(False, description="If it is not solved: pass it to staff.")


class Outcome(Schema):
    should_ask: bool = Field(description="The conversation seems over, and the customer has not answered.")
    is_solved: bool | None = Field(description="Their answer. A new message clears it.")
    offers_person: bool
    reply_by: datetime | None = Field(description="What they are promised while they wait for staff.")
    team_back_at: datetime | None = Field(description="While the team is away: when it is back.")

    @classmethod
    def of(cls, conversation: Conversation) -> "Outcome":
        stage = stage_of(conversation)
        return cls(
            should_ask=stage == Stage.ASKED,
            is_solved=conversation.is_solved,
            offers_person=stage == Stage.UNSOLVED and may_offer_a_person(),
            reply_by=conversation.promised_by,
            team_back_at=team_back_at(Rules.current()),
        )


@api.get("/conversations/{id}/outcome", response=answers(200, Outcome, 404))
def read_outcome(request: SignedRequest, id: str) -> Outcome:
    return Outcome.of(own_row(request.auth.conversations, id))


@api.post("/conversations/{id}/outcome", response=answers(200, Outcome, 404, 409, 422))
def create_outcome(request: SignedRequest, id: str, outcome: NewOutcome) -> Outcome:
    """Sending the same again changes nothing. 409 while a reply, a card or a decision is awaited."""
    conversation = own_row(request.auth.conversations, id)
    if outcome.is_solved and outcome.wants_person:
        raise HttpError(422, _("A person is offered only if the matter is not solved."))
    return Outcome.of(give_outcome(conversation, actor=request.auth.actor, **outcome.model_dump()))


@api.post("/conversations/{id}/person", response=answers(200, Outcome, 404, 409, 429))
def create_handoff(request: SignedRequest, id: str) -> Outcome:
    """Passes the conversation to staff, with no model involved. 409 if the shop has turned handoffs off."""
    conversation, address = own_row(request.auth.conversations, id), request.META.get("REMOTE_ADDR", "")
    return Outcome.of(ask_for_a_person(conversation, actor=request.auth.actor, address=address))
