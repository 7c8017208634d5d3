"""The trail: sealed entries, written in the same transaction as the change that they record."""

from assistant.audit.staff_reads import record_reading
from assistant.audit.trail import SHOP_CHAIN, customer_chain, lock_chain, record, staff_chain
