import os
import shutil
from contextlib import suppress

from playwright.sync_api import Error

from tests.support.environment import missing

# The headless shell is the same engine without the browser's own interface, and takes a third less CPU.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# Customers' browsers give the widget's frame a process of its own. The headless shell must be told to.
ARGUMENTS = ["--disable-quic", "--site-per-process"]


def launch(playwright):
    given = os.environ.get("COMPTOIR_TEST_CHROMIUM")
    if given:
        return playwright.chromium.launch(executable_path=given, args=ARGUMENTS)
    for path in filter(None, map(shutil.which, BROWSERS)):
        with suppress(Error):  # Ubuntu's chromium-browser, for one, may only say to install a snap.
            return playwright.chromium.launch(executable_path=path, args=ARGUMENTS)
    return missing("a Chromium that starts")
