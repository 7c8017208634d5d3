"""The code in docs/developers/sign-in.md, run as it stands there, signs tokens that Comptoir accepts."""

import hmac
import json
import re
import subprocess

import liquid
import pytest

from assistant.customers.identity.tokens import read_claims
from tests.support.docs import code_block
from tests.support.environment import SHOP_SECRET, program

EMAIL = "zoe.o'neil+shop@example.com"
NAMES = ['Zoé "Zaza" O\'Neil', "</script><b>&amp;", "山田 🎁 \\ ???>>>", ""]

# As much of WordPress as the plugin calls.
WORDPRESS = """<?php
define('COMPTOIR_SHOP_SECRET', getenv('COMPTOIR_SHOP_SECRET'));
class WP_User {
    function __construct(public $ID, public $user_email, public $display_name) {}
    function exists() { return $this->ID > 0; }
}
function wp_get_current_user() { global $argv; return new WP_User($argv[1] ? 7 : 0, $argv[1], $argv[2]); }
function get_user_meta($id, $key, $single) { global $argv; return ['_wc_email_verified' => $argv[3]][$key]; }
function wp_json_encode($value) { return json_encode($value); }
function esc_attr($text) { return htmlspecialchars($text); }
function add_action($hook, $callback) { $GLOBALS['hooks'][$hook] = $callback; }
PLUGIN
$hooks['template_redirect']();
$hooks['wp_footer']();
echo defined('DONOTCACHEPAGE') ? 'not cached' : '';
"""


def snippet(heading, language):
    return code_block("developers/sign-in.md", heading, language)


def run(name, code, *arguments):
    path = program(name, {"node": "16", "php": "7.4"}[name])
    done = subprocess.run([path, *arguments], input=code, capture_output=True, encoding="utf-8", timeout=60)
    assert not (done.returncode or done.stderr), done.stdout + done.stderr
    return done.stdout


def token_in(page):
    assert SHOP_SECRET not in page
    return re.match(r'<script src="\S+/widget.js" data-token="(\S*)" async></script>', page)[1]


def in_python(email, name):
    names = {}
    exec(snippet("Python", "python"), names)
    return names["comptoir_token"](email, name)


def in_node(email, name):
    call = f"process.stdout.write(comptoirToken(...{json.dumps([email, name])}));"
    return run("node", snippet("JavaScript", "js") + call, "--input-type=module")


def wordpress_page(email, name, verified):
    code = WORDPRESS.replace("PLUGIN", snippet("WordPress and WooCommerce", "php").removeprefix("<?php"))
    return run("php", code, "--", email, name, verified)


def in_wordpress(email, name):
    page = wordpress_page(email.upper(), name, verified=email)
    assert page.endswith("not cached")
    return token_in(page)


def in_shopify(email, name):
    shopify = liquid.Environment()
    # Shopify adds these two to standard Liquid.
    shopify.add_filter("json", lambda value: json.dumps(value, ensure_ascii=False))
    shopify.add_filter(
        "hmac_sha256", lambda text, key: hmac.digest(key.encode(), text.encode(), "sha256").hex()
    )
    theme = snippet("Shopify", "liquid").replace("YOUR_SHOP_SECRET", SHOP_SECRET)
    return token_in(shopify.render(theme, customer={"email": email, "name": name} if email else None))


@pytest.mark.parametrize("sign", [in_python, in_node, in_wordpress, in_shopify])
def test_each_snippet_signs_a_token_that_is_accepted(sign):
    for name in NAMES:
        claims = read_claims(sign(EMAIL, name))
        assert (claims.email, claims.name) == (EMAIL, name)


def test_a_guest_gets_no_token():
    assert in_shopify("", "") == token_in(wordpress_page("", "", verified="")) == ""


@pytest.mark.parametrize("verified", ["", "earlier@example.com"])
def test_wordpress_signs_no_address_that_was_not_verified(verified):
    assert token_in(wordpress_page(EMAIL, "Zoé", verified)) == ""
