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
    from corpus.errors import Refusal
    from server.settings import read_settings
    from store import accounts
    from store.projects import require_project

    engine = options.open_engine()
    project_id = None if role == "admin" else require_project(engine, project).id
    with engine.begin() as db:
        player = accounts.player_by_name(db, name)
        # Anyone can take any free name, so a name alone must not hand over a role.
        if player and not accounts.roles_of(db, player):
            raise Refusal(f"A player who is not staff has the name {player.name!r}: choose another.")
        player = player or accounts.register(db, accounts.create_guest(db, name), name, None)
        accounts.appoint(db, player, role, project_id)
        token = accounts.invite(db, player)
    say(f"{player.name} is {role}. This link sets their password, once, within a week:")
    click.echo(read_settings().link(f"/welcome/{token}"))
