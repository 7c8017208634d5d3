import subprocess
import sys

import pytest

from tests.support.environment import ROOT

START = """
import multiprocessing, sys
from assistant.language.guided import training
few = training.all_examples()[::20]
training.all_examples = lambda: few
training.train_ahead()
if sys.argv[1] == "killed":
    multiprocessing.active_children()[0].kill()
best = training.by_spelling().margins([few[0][0]])[0].argmax()
print(sorted({label for _text, label in few})[best] == few[0][1], "sklearn" in sys.modules)
"""


@pytest.mark.parametrize(("child", "trains_here"), [("alive", False), ("killed", True)])
def test_a_child_trains_for_the_server_which_does_it_itself_if_that_dies(child, trains_here):
    done = subprocess.run([sys.executable, "-c", START, child], cwd=ROOT, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (f"True {trains_here}\n", "")
