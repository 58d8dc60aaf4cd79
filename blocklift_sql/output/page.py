"""Writes a report: one HTML file with no script, whose charts are drawn already."""

import itertools
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

import jinja2
import vl_convert
from markupsafe import Markup

from blocklift_sql.errors import InputError
from blocklift_sql.inputs.settings import Settings
from blocklift_sql.output import text
from blocklift_sql.output.charts import NARROW, WIDE, Chart, styled
from blocklift_sql.output.files import staged
from blocklift_sql.output.project_file import as_toml


class Content(Protocol):
    """What an analysis's report.py gives to the report.html beside it."""

    def charts(self, width: int) -> dict[str, Chart]: ...


def charts(content: Content) -> dict[str, Chart]:
    return {name: styled(chart) for name, chart in content.charts(WIDE).items()}


def write_report(name: str, content: Content, settings: Settings, path: Path, inputs: list[Path], **facts: Any) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A report is a web page, so it can't be {path}. Give it a name that ends in .html.")
    serial = itertools.count()
    drawings = {
        size: {name: _svg(chart, next(serial)) for name, chart in content.charts(width).items()}
        for size, width in (("wide", WIDE), ("narrow", NARROW))
    }
    facts |= {"name": name, "settings": settings, "toml": as_toml(settings), "version": version("blocklift-sql")}
    html = _environment().get_template(f"analyses/{name}/report.html").render(facts, content=content, drawings=drawings)
    with staged(path.parent, [path.name], inputs) as draft:
        (draft / path.name).write_text(html, "utf-8")


def _svg(chart: Chart, number: int) -> Markup:
    svg = vl_convert.vegalite_to_svg(styled(chart).to_dict(validate=False), allowed_base_urls=[])
    # Every drawing counts its gradients and clips from the start, and they share one page.
    return Markup(re.sub(r'( id="|="url\(#)(?=gradient|clip)', rf"\g<1>chart{number}-", svg))


def _environment() -> jinja2.Environment:
    jinja = jinja2.Environment(
        loader=jinja2.PackageLoader("blocklift_sql", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters.update(shown=text.shown, fixed=text.fixed, percent=text.percent, counted=text.counted)
    return jinja
