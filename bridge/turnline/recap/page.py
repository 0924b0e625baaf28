"""A recap as one HTML page that needs no script, no network and no other file."""

from collections.abc import Iterator
from functools import cache

import jinja2

from ..engine.text import t
from . import chart
from .model import Recap


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html")


def write(recap: Recap) -> Iterator[str]:
    def say(message: str, **arguments: object) -> str:
        return recap.say(t(message, **arguments))

    return _template().generate(t=say, recap=recap, chart=chart.lay_out(recap), frame=chart)
