import base64
import hmac
import json
import time

import pytest

from assistant.backoffice.token_tester import Accepted, examine
from assistant.customers.identity.tokens import InvalidToken, read_token
from tests.support.environment import AUDIT_KEY
from tests.support.shop import EMAIL

SECRET = "5f" * 32  # It can be read as hexadecimal and as base64.
KEY = SECRET.encode()


@pytest.fixture(autouse=True)
def secret(settings):
    settings.SHOP_SECRET = SECRET


def base64url(raw):
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def plain_base64(raw):
    return base64.b64encode(raw).decode()


def by_hand(key=KEY, alg="HS256", encode=base64url, finish=None, life=3600, **claims):
    claims = {"email": EMAIL, "exp": int(time.time()) + life, "name": "???????"} | claims
    claims = {name: value for name, value in claims.items() if value is not None}
    signed = ".".join(encode(json.dumps(part).encode()) for part in ({"alg": alg}, claims))
    return f"{signed}.{(finish or encode)(hmac.digest(key, signed.encode(), 'sha256'))}"


MISTAKES = [
    ("another secret", lambda: by_hand(b"wrong")),
    ("another secret", lambda: by_hand()[:-5]),
    ("empty secret", lambda: by_hand(b"")),
    ("Trim it", lambda: by_hand(KEY + b"\n")),
    ("quotes around", lambda: by_hand(b'"%s"' % KEY)),
    ("as it is", lambda: by_hand(base64.b64decode(KEY))),
    ("as it is", lambda: by_hand(bytes.fromhex(SECRET))),
    ("Comptoir's keys", lambda: by_hand(AUDIT_KEY.encode())),
    ("not HS256", lambda: by_hand(alg="HS512")),
    ("not HS256", lambda: by_hand(alg="none", finish=lambda _digest: "")),
    ("raw bytes", lambda: by_hand(finish=bytes.hex)),
    ("raw bytes", lambda: by_hand(finish=lambda digest: base64url(digest.hex().encode()))),
    ("plain base64", lambda: by_hand(encode=plain_base64)),
    ("padding", lambda: by_hand() + "=="),
    ("after it was signed", lambda: by_hand(encode=plain_base64).translate(str.maketrans("+/", "-_", "="))),
    ("milliseconds", lambda: by_hand(exp=int(time.time() * 1000))),
    ("not a number", lambda: by_hand(exp="2030-01-01T00:00:00Z")),
    ("not a number", lambda: by_hand(exp=float("inf"))),
    ("duration", lambda: by_hand(exp=3600)),
    ("24 hours", lambda: by_hand(life=25 * 3600)),
    ("expired 2\xa0hours ago", lambda: by_hand(life=-7200)),
    ("lacks the claim exp", lambda: by_hand(exp=None)),
    ("lacks the claim email", lambda: by_hand(email=None)),
    ("not an e-mail address", lambda: by_hand(email="")),
    ("not an e-mail address", lambda: by_hand(email=[EMAIL])),
    ("spaces", lambda: f" {by_hand()}"),
    ("three parts", lambda: f'"{by_hand()}"'),
    ("three parts", lambda: "é\x00"),
    ("JSON object", lambda: "a.b.c"),
    ("JSON object", lambda: f"{base64url(b'[' * 5000)}.e30.c"),
    ("characters long", lambda: by_hand(name="a" * 9000)),
]


@pytest.mark.parametrize(("advice", "make"), MISTAKES)
def test_each_mistake_is_refused_at_sign_in_and_named_alone(advice, make):
    with pytest.raises(InvalidToken):
        read_token(make())
    [fault] = examine(make()).faults
    assert advice in fault


def test_several_mistakes_are_named_at_once():
    assert len(examine(by_hand(b"wrong", email=None, exp=60)).faults) == 3


def test_what_the_sign_in_forgives_is_accepted(db):
    for token in (by_hand(), by_hand(exp=str(int(time.time()) + 60)), by_hand(aud="shop", life=24 * 3600)):
        assert isinstance(examine(token), Accepted)
        assert read_token(token).customer.email == EMAIL
