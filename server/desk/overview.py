"""How a study is going."""

from quart import Blueprint, request

from server.desk import plots
from server.desk.access import PREFIX, admit
from server.desk.analysis import latest_statistics, render_analysis

blueprint = Blueprint("desk_overview", __name__, url_prefix=PREFIX)

_USUAL_WAGE, _HIGHEST_WAGE = 15.0, 1_000_000


@blueprint.get("/")
async def overview(project_id: int) -> str:
    project, _ = await admit(project_id)
    stats = await latest_statistics(project)
    wage = request.args.get("wage", _USUAL_WAGE, type=float)
    drawn = stats and {
        "progress": plots.progress_plot(stats.progress),
        "answers": plots.answers_plot(stats.effort),
        "checks": plots.checks_plot(stats.checks),
        "hints": plots.hints_plot(stats.hints),
    }
    return await render_analysis(
        "overview", project, stats, plots=drawn, wage=wage if 0 <= wage <= _HIGHEST_WAGE else _USUAL_WAGE
    )
