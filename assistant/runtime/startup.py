from threading import Thread

from django.conf import settings

from assistant.guided import GuidedModel
from assistant.harness.model_choice import configured_model
from assistant.runtime.threads import TurnThreads


def start_runtime() -> None:
    """Called once by each web process."""
    model = configured_model()
    if isinstance(model, GuidedModel):  # So that the first customer does not wait for it to load.
        Thread(target=model.warm_up, name="warm-up", daemon=True).start()
    TurnThreads(settings.TURN_THREADS).start()
