"""`byname project`."""

import click

from server.cli import options
from server.cli.output import plural, say

_DRAWN_AT_IMPORT = ("blind_share", "check_share", "seed")
_LISTS = ("types", "guidelines")
_SWITCHED = {"yes": "true", "on": "true", "no": "false", "off": "false"}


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
    from store.projects import project_for_import

    values = dict(map(_parse, changes))
    if values:
        engine = options.open_engine()
        with project_for_import(engine, project) as before, engine.begin() as db:
            target = apply_settings(db, before.id, values)
        late = [name for name in _DRAWN_AT_IMPORT if getattr(before.settings, name) != getattr(target.settings, name)]
        if not (size := count_texts(engine, target.id)):
            say(f"The project {target.name} has no texts yet: add them with `byname import FILE`.")
        elif late:
            say(f"Only later imports follow the new {' and '.join(late)}, not the {plural(size, 'text')} here already.")
    else:
        _, target = options.open_project(project)
    shown = {"public": target.public} | msgspec.to_builtins(target.settings)
    click.echo(msgspec.json.format(msgspec.json.encode(shown)))


def _parse(change: str) -> tuple[str, object]:
    import msgspec

    name, equals, value = change.partition("=")
    name = name.strip().lower().replace("-", "_")
    if not equals:
        raise click.UsageError(f"{change!r} has no value: write SETTING=VALUE, as in rounds=5, without spaces.")
    if name in _LISTS:
        try:
            return name, msgspec.json.decode(value, type=list[str])
        except msgspec.DecodeError:
            raise click.UsageError(f"""{name} takes a JSON list, as in '{name}=["one", "two"]'.""") from None
    return name, _SWITCHED.get(value.lower(), value)
