"""Filling the page templates, with every value escaped."""

import base64
import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..errors import as_flags
from ..util.files import require_text_output, write_text

_TEMPLATES = Path(__file__).with_name("templates")
# By this a page of ours is known.
_MARK = '<p class="note" id="accounting">'
# In a frame of its own, so that its styles and a notebook's leave each other alone.
_FRAME = Markup(
    '<iframe sandbox="allow-scripts allow-downloads" title="Report" srcdoc="{}" '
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


def render_page(template: str, script: str | None = None, **values: object) -> Page:
    """script: The one file that the page may run. Its policy names that by its hash."""
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        count="{:,}".format, percent="{:.0%}".format, points=_points, flags=as_flags
    )
    code = (_TEMPLATES / script).read_text("utf8") if script else ""
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    return Page(
        environment.get_template(template).render(script=Markup(code), script_hash=digest, **values)
    )


def _points(share: float, size: float) -> str:
    """In per cent, with a decimal where a share of this size needs one."""
    return f"{100 * share:.{int(0 < min(size, 1 - size) < 0.095)}f}"
