"""How a study is going."""

from typing import Literal

from msgspec import Struct
from quart import Blueprint

from server.desk import plots
from server.desk.access import PREFIX
from server.desk.analysis import latest_statistics, render_analysis
from server.desk.links import play_link
from server.web.guard import READS, guarded
from store.projects import Project

blueprint = Blueprint("desk_overview", __name__, url_prefix=PREFIX)

_USUAL_WAGE, _HIGHEST_WAGE = 15.0, 1_000_000


class Asked(Struct):
    # An emptied field sends nothing but its name.
    wage: float | Literal[""] = _USUAL_WAGE


@blueprint.get("/")
@guarded("researcher", READS)
async def overview(project: Project, given: Asked) -> str:
    stats = await latest_statistics(project)
    wage = _USUAL_WAGE if given.wage == "" else given.wage
    drawn = stats and {
        "progress": plots.progress_plot(stats.progress),
        "answers": plots.answers_plot(stats.effort),
        "checks": plots.checks_plot(stats.checks),
        "hints": plots.hints_plot(stats.hints),
    }
    wage = wage if 0 <= wage <= _HIGHEST_WAGE else _USUAL_WAGE
    return await render_analysis("overview", project, stats, plots=drawn, wage=wage, link=await play_link(project))
