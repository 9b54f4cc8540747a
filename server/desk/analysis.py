"""What the pages that show statistics share."""

import time
from typing import Any

from quart import current_app

from scoring.agreement import FEWEST_TO_QUOTE
from server.desk import wording
from server.desk.access import render
from server.statistics import Statistics, read_statistics
from server.statistics.latest import Latest
from server.web.context import services
from store.projects import Project


def _latest() -> Latest:
    database = services().database
    fresh = Latest(lambda project: database.run(read_statistics, project))
    latest: Latest = current_app.extensions.setdefault("byname.statistics", fresh)
    return latest


async def latest_statistics(project: Project) -> Statistics | None:
    return await _latest().get(project)


async def render_analysis(template: str, project: Project, stats: Statistics | None, **variables: Any) -> str:
    """Without statistics, a page that says so and reloads itself."""
    if stats is None:
        return await render("analysis/waiting", project, title=template.capitalize())
    age, renewing = time.time() - stats.made_at, _latest().is_renewing(project)
    variables |= {"age": age, "renewing": renewing, "fewest_to_quote": FEWEST_TO_QUOTE}
    return await render(f"analysis/{template}", project, stats=stats, say=wording, **variables)
