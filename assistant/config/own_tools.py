"""Loads the shop's own tools. One that is faulty stops the start: without it, the shop is not as intended."""

import sys
import traceback
from importlib import import_module

from django.conf import settings

from assistant.config.environment import WrongSetting
from assistant.tools import REGISTRY
from assistant.tools.faults import InvalidTool

SETTING = "COMPTOIR_TOOLS"


def load_own_tools() -> None:
    for module in settings.TOOL_MODULES:
        if module not in sys.modules:  # An earlier one may have imported it.
            before = dict(REGISTRY)
            _load(module)
            if before == REGISTRY:
                raise WrongSetting(SETTING, f"{module} declares no tool. Name the module that uses @tool.")


def _load(module: str) -> None:
    try:
        import_module(module)
    except InvalidTool as error:
        raise WrongSetting(SETTING, f"in {module}, {error}") from error
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            fix = "Install its package beside Comptoir, or add its folder to PYTHONPATH."
            raise WrongSetting(SETTING, f"there is no module {module}. {fix}") from error
        cause = f"{type(error).__name__}: {error}"
        raise WrongSetting(SETTING, f"{module} failed to load{_place_of(error)}. {cause}") from error


def _place_of(error: BaseException) -> str:
    """The last line that ran at the top of a module. A syntax error names its own."""
    tops = [each for each in traceback.extract_tb(error.__traceback__) if each.name == "<module>"]
    return f" at {tops[-1].filename}, line {tops[-1].lineno}" if tops else ""
