"""`byname staff`."""

from typing import TYPE_CHECKING

import click

from server.cli import options
from server.cli.output import say

if TYPE_CHECKING:
    from store.accounts import Role


@click.group("staff")
def command() -> None:
    """Staff accounts."""


@command.command()
@click.argument("name")
@click.option("--role", required=True, type=click.Choice(["researcher", "moderator", "admin"], case_sensitive=False))
@options.project
def add(name: str, role: "Role", project: str | None) -> None:
    """Make a staff account, or a new sign-in link for one."""
    from server.accounts.staff import invite_staff
    from store.projects import find_project, require_project

    engine = options.open_engine()
    # Before there is any project, a researcher is one who may make the first.
    needs_none = role == "admin" or (role == "researcher" and not project and not find_project(engine, None))
    project_id = None if needs_none else require_project(engine, project).id
    with engine.begin() as db:
        player, token = invite_staff(db, name, role, project_id, reset=True)
    say(f"{player.name} is {role}. This link sets their password, once, within a week:")
    click.echo(options.link(engine, f"/welcome/{token}"))
