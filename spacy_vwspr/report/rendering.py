"""Filling the page templates of this folder, with every value escaped."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..errors import as_flags

# By this a page of ours is known.
PAGE_MARK = '<p class="note" id="accounting">'


def render_page(template: str, **values: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(count="{:,}".format, percent="{:.0%}".format, flags=as_flags)
    return environment.get_template(template).render(**values)
