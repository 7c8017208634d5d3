import pytest

from tests.support.scripted import call, say


@pytest.fixture
def use(model):
    """Has the model make one call in answer to a message, and returns its result."""

    def answer_with(chat, message, tool, **arguments):
        model.will(call(tool, **arguments), say("Done."))
        chat.say(message)
        return model.results[-1]

    return answer_with


@pytest.fixture
def remember(chat, use):
    return lambda note, **arguments: use(chat, note, "remember", note=note, **arguments)
