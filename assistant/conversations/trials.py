from django.db import transaction

from assistant import audit
from assistant.models import Event
from orders.actions.customers import lock_customer
from orders.actions.trials import add_stand_in
from orders.actors import Actor
from orders.models import Customer


@transaction.atomic
def start_trial(customer: Customer, *, actor: Actor) -> Customer:
    """The stand-in to chat as. The customer's own trail shows who tried."""
    stand_in = add_stand_in(lock_customer(customer.pk))
    chain, data = audit.customer_chain(customer.pk), {"stand_in": stand_in.pk}
    audit.record(chain, Event.TRIAL_STARTED, actor=actor, customer_id=customer.pk, data=data)
    return stand_in
