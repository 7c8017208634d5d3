import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
REGISTERS = re.compile(r"^@(receiver|jobs\.job|jobs\.chore)\b", re.MULTILINE)


def test_each_module_that_registers_something_is_imported_at_the_start():
    imported = re.findall(r"^import (\S+)", (ROOT / "assistant/config/registrations.py").read_text(), re.M)
    registering = {
        ".".join(file.relative_to(ROOT).with_suffix("").parts)
        for file in (ROOT / "assistant").rglob("*.py")
        # A kind's folder is loaded with its kind.
        if "request_kinds" not in file.parts and REGISTERS.search(file.read_text())
    }
    assert registering and registering <= set(imported)
