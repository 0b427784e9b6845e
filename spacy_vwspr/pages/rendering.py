"""Filling the page templates of this folder, with every value escaped."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..errors import as_flags
from ..util.files import require_text_output, write_text

# By this a page of ours is known.
_MARK = '<p class="note" id="accounting">'
# In a frame of its own, so that its styles and a notebook's leave each other alone.
_FRAME = Markup(
    '<iframe sandbox title="Report" srcdoc="{}" '
    'style="width:100%;height:80vh;border:0;background:white"></iframe>'
)


@dataclass(frozen=True)
class Page:
    """One self-contained HTML page. A notebook shows it by itself."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it, in place of an earlier page but of no other file."""
        require_page_output(Path(path))
        write_text(Path(path), self.html)

    def _repr_html_(self) -> str:
        return str(_FRAME.format(self.html))


def require_page_output(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    require_text_output(path, inputs, _MARK)


def render_page(template: str, **values: object) -> Page:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(count="{:,}".format, percent="{:.0%}".format, flags=as_flags)
    return Page(environment.get_template(template).render(**values))
