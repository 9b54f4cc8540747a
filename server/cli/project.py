"""`byname project`."""

import click

from server.cli import options


@click.command("project")
@click.argument("changes", nargs=-1, metavar="[SETTING=VALUE]...")
@options.project
def command(changes: tuple[str, ...], project: str | None) -> None:
    """Print a project's settings as JSON, after changing those given."""
    import msgspec

    from server.labelling.thresholds import apply_settings

    engine, target = options.open_project(project)
    values: dict[str, object] = {}
    for change in changes:
        name, _, value = change.partition("=")
        try:
            values[name.strip().lower().replace("-", "_")] = msgspec.json.decode(value) if value[:1] == "[" else value
        except msgspec.DecodeError:
            raise click.BadParameter(f'{name} must be a JSON list, such as ["one", "two"].') from None
    with engine.begin() as db:
        target = apply_settings(db, target.id, values)
    shown = {"public": target.public} | msgspec.to_builtins(target.settings)
    click.echo(msgspec.json.format(msgspec.json.encode(shown)))
