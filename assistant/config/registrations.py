"""Imports each module that registers a job, a chore, a receiver, an admin page or a check.

Nothing else need import such a module, so one that is missing here may silently never run.
"""

# ruff: noqa: F401
import assistant.audit.checkpoints
import assistant.audit.receivers
import assistant.audit.verification_job
import assistant.backoffice.admin
import assistant.backoffice.presence
import assistant.backoffice.two_factor.sessions
import assistant.config.celery
import assistant.config.checks
import assistant.conversations.attachments.adding
import assistant.conversations.teamwork
import assistant.conversations.triage.updating
import assistant.conversations.visits
import assistant.customers.mail.alerts
import assistant.customers.mail.missed
import assistant.customers.mail.sending
import assistant.customers.rights.retention
import assistant.customers.rights.texts
import assistant.dashboard.rollups
import assistant.demo.mailbox
import assistant.gate.follow_ups
import assistant.gate.rivals
import assistant.gate.sending
import assistant.gate.shop_writes
import assistant.harness.spending
import assistant.integrations.shop.credit
import assistant.integrations.shop.events
import assistant.integrations.shop.products
import assistant.integrations.shop.settlement_steps
import assistant.integrations.shop.sync
import assistant.integrations.tool_servers.actions
import assistant.integrations.tool_servers.listings
import assistant.integrations.uploads.work
import assistant.knowledge.help.vectors
import assistant.plumbing.limits.rates
import assistant.plumbing.outbox
import assistant.request_kinds.returns.owed_withdrawals
from assistant.plumbing import jobs
from assistant.request_kinds import load_kinds
from orders.actions.settlements import expire_vouchers

load_kinds()
jobs.chore(expire_vouchers)  # `orders` knows nothing of jobs.
