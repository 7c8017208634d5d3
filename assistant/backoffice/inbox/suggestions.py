"""“Suggest a reply”: a draft for the agent's box, or the reason why there is none."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import BoundedSemaphore

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from assistant.backoffice.pages import actor_of, require
from assistant.backoffice.trace.wording import FAILURES, FINDINGS
from assistant.harness.model_choice import has_language_model
from assistant.harness.spending import CapReached
from assistant.harness.suggestions.drafting import OutOfSteps, Suggestion, TooSlow, suggest_reply
from assistant.language.llm.types import ModelError
from assistant.models import Conversation, Rules
from assistant.plumbing.limits import LimitReached

# Each holds a web thread while its model writes, and customers need the others.
_drafting = BoundedSemaphore(max(settings.WEB_THREADS // 2, 1))


@dataclass(frozen=True)
class Suggested:
    text: str = ""
    warnings: Sequence[str] = ()
    problem: str = ""


def suggested_for(request: HttpRequest, conversation: Conversation) -> Suggested | None:
    """None unless the form asks for one."""
    if "suggest" not in request.POST:
        return None
    require(request, "assistant.reply_conversation")
    if not has_language_model():
        return _none(_("No language model is configured."))
    if not _drafting.acquire(blocking=False):
        return _none(_("Several suggestions are being written. Please try again in a moment."))
    try:
        suggestion = suggest_reply(conversation, actor=actor_of(request))
    except CapReached as error:
        cap = Rules._meta.get_field(error.cap).verbose_name  # type: ignore[union-attr]
        return _none(_("The model's budget is used up. The limit in Settings is “%(cap)s”.") % {"cap": cap})
    except TooSlow:
        return _none(_("The model did not finish in time."))
    except ModelError as error:
        return _none(str(FAILURES[error.failure]))  # The provider's own words are in the trace.
    except OutOfSteps:
        return _none(_("The model kept looking things up, and wrote nothing."))
    except LimitReached as error:
        return _none(str(error))
    finally:
        _drafting.release()
    return Suggested(suggestion.text, _warnings(suggestion))


def _none(cause: str) -> Suggested:
    return Suggested(problem=_("No reply was suggested. %(cause)s") % {"cause": cause})


def _warnings(suggestion: Suggestion) -> list[str]:
    pattern = _("%(name)s: %(cause)s")
    found = [pattern % {"name": FINDINGS[each.kind], "cause": each.sentence} for each in suggestion.findings]
    removal = _("A code or a link that came from no record was removed. Its place is marked in brackets.")
    return [*found, removal] if suggestion.removed else found
