"""The shop's own site, on another origin, under a strict policy, with the widget on each page."""

from tests.support.customers import token
from tests.support.loopback import LoopbackServer, QuietHandler

PAGE = """<!DOCTYPE html><html lang="{language}"><title>Shop</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<main><h1>Shop</h1></main>{tag}"""
TAG = '<script src="{comptoir}/widget.js" data-token="{token}" async></script>'


class ShopSite(LoopbackServer):
    def __init__(self):
        super().__init__(_Page)
        self.url = f"http://localhost:{self.server_port}"  # Another site than 127.0.0.1, for cookies too.
        self.comptoir, self.account, self.language = "", "", "en"
        self.pasted_tag = ""  # In place of the one that it writes for its account.

    def open_with(self, product, **rules):
        """Serve the invented shop, with this site among its allowed origins."""
        product.start_from_invented_shop()
        product.python(
            "from assistant.gate.rules import change_rules; from orders.actors import SYSTEM;"
            f"change_rules(actor=SYSTEM, allowed_origins=[{self.url!r}], **{rules!r})"
        )
        self.comptoir = product.serve().url


class _Page(QuietHandler):
    def do_GET(self):
        site = self.server
        signed = site.account and token(site.account)
        tag = site.pasted_tag or TAG.format(comptoir=site.comptoir, token=signed)
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Cache-Control", "private, no-cache")
        allowed = "; ".join(f"{kind}-src {site.comptoir}" for kind in ("script", "frame", "connect"))
        self.send_header("Content-Security-Policy", f"default-src 'none'; img-src data:; {allowed}")
        self.end_headers()
        self.wfile.write(PAGE.format(language=site.language, tag=tag).encode())
