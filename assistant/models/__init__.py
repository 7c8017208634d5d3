"""The assistant's tables, a module a subject. A table's writes are kept with its feature."""

from assistant.models.access_tokens import AccessToken
from assistant.models.attachments import Attachment
from assistant.models.audit_keys import AuditKey
from assistant.models.checkpoints import Checkpoint
from assistant.models.conversations import Conversation, Handover
from assistant.models.desk import Presence, SavedReply
from assistant.models.examples import Example
from assistant.models.hours import Hours
from assistant.models.jobs import Job
from assistant.models.knowledge import Article, Embedding, Gap, Link, Passage
from assistant.models.limits import OpenStream, Tally
from assistant.models.log import (
    CARD_EVENTS,
    ERASED,
    MODEL_CALL_EVENTS,
    MODEL_FAILURE_EVENTS,
    TOOL_CALL_EVENTS,
    TURNS_MODEL_CALL_EVENTS,
    Catch,
    Chain,
    Entry,
    Event,
    Payload,
)
from assistant.models.mails import Alert, Mail
from assistant.models.notes import MemoryOptOut, Note
from assistant.models.prompts import PromptVersion
from assistant.models.requests import AWAITS_STAFF, Request, ReviewReason, TaskCause
from assistant.models.retention import Retention
from assistant.models.rollups import (
    Bookmark,
    Dashboard,
    Episode,
    Gist,
    Miss,
    Outcome,
    ReturnedProduct,
    Setback,
)
from assistant.models.rules import Autonomy, Exclusion, Permission, Rules, Wording, YourSite
from assistant.models.settlement_steps import SettlementStep
from assistant.models.shop_events import ShopEvent
from assistant.models.skills import SkillSwitchedOff, StoredSkill
from assistant.models.tool_servers import (
    Binding,
    Definition,
    DefinitionFault,
    ServerFailure,
    ServerTool,
    ToolServer,
)
from assistant.models.totals import AutomaticVouchers, Spending
from assistant.models.triage import Tag, Topic, Urgency
from assistant.models.two_factor import RecoveryCode, SecondFactor
from assistant.models.uploads import Upload, UploadChunk
from assistant.models.verifications import Verification
from assistant.models.visits import Code, Visit
from assistant.models.withdrawals import Withdrawal
