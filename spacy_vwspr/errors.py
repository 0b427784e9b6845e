"""The one kind of error that users can put right, and how its messages name a setting."""

import ast
import re
import shlex

_SETTING = re.compile(r"`([a-z_]+)=([^`]*)`")


class VwsprError(ValueError):
    """A fault that the user can put right. The message names the cause and the remedy.

    It writes a setting as a keyword in backticks: `seed=`, or with a value `seed=1`.
    """


def as_flags(message: str) -> str:
    """The message with each of its settings as the command line spells it."""
    return _SETTING.sub(_as_flag, message)


def _as_flag(setting: re.Match[str]) -> str:
    name = setting[1].replace("_", "-")
    try:
        value = ast.literal_eval(setting[2]) if setting[2] else True
    except ValueError, SyntaxError:
        return setting[0]
    if value is True or value is None:
        return f"--{name}" if value else f"--no-{name}"
    values = value if isinstance(value, list) else [value]
    return " ".join(f"--{name} {shlex.quote(str(each))}" for each in values)
