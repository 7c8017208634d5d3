"""An evaluation measures the guided model at its best, or says why it cannot."""

import sys

from django.utils.translation import gettext as _

from assistant.language.embedding import EmbedderUnavailable
from assistant.language.guided import GuidedModel


def wait_for(model: GuidedModel) -> None:
    try:
        model.wait()
    except EmbedderUnavailable as error:
        print(error, file=sys.stderr)
    if not model.reads_meaning:
        print(_("The sentence model is off or unavailable, so spelling alone is measured."), file=sys.stderr)
