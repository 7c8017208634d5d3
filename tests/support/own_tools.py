"""The example of docs/developers/tools.md, and the warehouse that it calls."""

import json
from contextlib import suppress

from tests.support.docs import code_block
from tests.support.loopback import LoopbackServer, QuietHandler

EXAMPLE = code_block("developers/tools.md", "Own tools", "python")
SETTING = code_block("developers/tools.md", "Own tools", "sh")


def install_example(folder, source=EXAMPLE):
    """Return the setting that loads it, once the folder is on the path."""
    (folder / "my_shop").mkdir()
    (folder / "my_shop" / "tools.py").write_text(source, encoding="utf-8")
    return dict([SETTING.strip().split("=")])


class Warehouse(LoopbackServer):
    def __init__(self):
        super().__init__(_Handler, "/gifts")
        self.gifts, self.status, self.before_answering = [], 200, lambda: None


class _Handler(QuietHandler):
    def do_POST(self):
        self.server.gifts.append(json.loads(self.read_body()))
        self.server.before_answering()
        with suppress(ConnectionError):  # A test may have killed the caller.
            self.send_response(self.server.status)
            self.end_headers()
