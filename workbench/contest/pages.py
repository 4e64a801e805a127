"""Fills the HTML templates. Whatever a user wrote stays text."""

from functools import cache

import jinja2

from workbench.support.wording import counted, printable


@cache
def _environment() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("workbench.contest"),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    pages.filters["counted"] = counted
    return pages


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)
