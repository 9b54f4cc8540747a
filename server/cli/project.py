"""`byname project`."""

import click

from server.cli import options
from server.cli.output import plural, say

_DRAWN_AT_IMPORT = ("blind_share", "check_share", "seed")


@click.command("project")
@click.argument("changes", nargs=-1, metavar="[SETTING=VALUE]...")
@options.project
def command(changes: tuple[str, ...], project: str | None) -> None:
    """Print a project's settings as JSON, after changing those given.

    Giving some makes the project if need be, so that its first import follows them.
    """
    import msgspec

    from server.labelling.thresholds import apply_settings
    from store.counts import count_texts
    from store.projects import project_for_import, require_project

    values: dict[str, object] = {}
    for change in changes:
        name, _, value = change.partition("=")
        try:
            values[name.strip().lower().replace("-", "_")] = msgspec.json.decode(value) if value[:1] == "[" else value
        except msgspec.DecodeError:
            raise click.BadParameter(f'{name} must be a JSON list, such as ["one", "two"].') from None
    engine = options.open_engine()
    if values:
        with project_for_import(engine, project) as before, engine.begin() as db:
            target = apply_settings(db, before.id, values)
        late = [name for name in _DRAWN_AT_IMPORT if getattr(before.settings, name) != getattr(target.settings, name)]
        if not (size := count_texts(engine, target.id)):
            say(f"The project {target.name} has no texts yet: add them with `byname import FILE`.")
        elif late:
            say(f"Only later imports follow the new {' and '.join(late)}, not the {plural(size, 'text')} here already.")
    else:
        target = require_project(engine, project)
    shown = {"public": target.public} | msgspec.to_builtins(target.settings)
    click.echo(msgspec.json.format(msgspec.json.encode(shown)))
