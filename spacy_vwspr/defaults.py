"""Defaults that `vwspr --help` shows, in a module that imports nothing."""

DEFAULT_PARSER = "en_core_web_sm"
DEFAULT_PRESET = "efficiency"
DEFAULT_TEACHER = "intfloat/e5-small-v2"
