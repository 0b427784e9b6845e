"""`python -m MODULE ...` for project.yml: on Windows, Weasel leaves each argument's quotes on."""

import runpy
import sys


def unquoted(argument: str) -> str:
    is_quoted = len(argument) > 1 and argument[0] == argument[-1] == '"'
    return argument[1:-1] if is_quoted else argument


if __name__ == "__main__":
    sys.argv = [*map(unquoted, sys.argv[1:])]
    sys.path[0] = ""
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
