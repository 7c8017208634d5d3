from functools import cache
from pathlib import Path
from typing import Any

import yaml


@cache
def description() -> dict[str, Any]:
    return dict(yaml.safe_load(Path(__file__).with_name("shop.yaml").read_text(encoding="utf-8")))
