"""What the KB's templates call."""

import re
from datetime import UTC, datetime
from functools import partial
from urllib.parse import urlencode, urlsplit

from quart import render_template

from corpus.records import is_person
from server.knowledge.readers import Reader

_TYPE_STYLES = 8


def address(reader: Reader, page: str = "", **query: str | None) -> str:
    """An entity's id goes in the query, since an imported one may be any string, such as ".."."""
    given = urlencode({name: value for name, value in query.items() if value})
    return f"/kb/{reader.project.id}/{page}{'?' if given else ''}{given}"


async def render(template: str, reader: Reader, **variables: object) -> str:
    types = reader.project.settings.types
    return await render_template(
        f"kb/{template}.html",
        reader=reader,
        address=partial(address, reader),
        type_style=lambda type: types.index(type) % _TYPE_STYLES if type in types else _TYPE_STYLES - 1,
        type_name=lambda type: type.replace("_", " ").capitalize(),
        is_person=is_person,
        link_host=_link_host,
        is_wikidata_id=lambda given: re.fullmatch(r"Q[0-9]+", given or ""),
        moment=lambda at: datetime.fromtimestamp(at, UTC),
        **variables,
    )


def _link_host(url: str) -> str | None:
    """None for anything that must not become a link."""
    # Browsers read a backslash as a slash, and so would go to another host than the one shown.
    if not re.fullmatch(r"https?://[^\s\\]+", url, re.IGNORECASE):
        return None
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.") or None
    except ValueError:
        return None
