"""`byname serve`."""

import click

from server.cli.options import DEMO_FILE
from server.cli.output import say


@click.command("serve")
@click.option("--demo", is_flag=True, help="Play the built-in posts, with their data kept apart in byname-demo.db.")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
@click.option("--port", type=click.IntRange(0, 65535), help="Default: PORT, or 8000.")
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    metavar="N",
    help="More than one needs PostgreSQL and Redis. Default: with those WEB_CONCURRENCY, or 1.",
)
def command(demo: bool, host: str, port: int | None, workers: int | None) -> None:
    """Run the game."""
    from msgspec.structs import replace

    from server.runtime.addresses import addresses, announce
    from server.serving import check_workers, listen, serve
    from server.settings import read_settings
    from store import accounts
    from store.database import open_database
    from store.invitations import invite
    from store.projects import list_projects

    settings = read_settings()
    if demo:
        settings = replace(settings, database_url=f"sqlite:///{DEMO_FILE}", redis_url="")
    workers = workers or settings.default_workers
    check_workers(settings, workers)
    listener = listen(host, settings.port if port is None else port)
    address, *others = [settings.url.rstrip("/")] if settings.url else addresses(host, listener.getsockname()[1])
    engine = open_database(settings.database_url)
    if demo:
        from server.demo import prepare_demo

        prepare_demo(engine)
    with engine.begin() as db:
        announce(db, address)
        projects = list_projects(db)
        invitation = None if accounts.has_admin(db) else invite(db, None)
    for project in projects:
        click.echo(f"Play {project.name}: {address}/p/{project.key}")
    if not projects:
        click.echo(f"Serving {address}/ with no project yet: make one at the desk, or with `byname import FILE`.")
    if invitation:
        click.echo(f"Become the admin (works once): {address}/welcome/{invitation}")
    else:
        click.echo(f"The researcher's desk: {address}/desk")
    if others:
        say(f"This machine is also {', '.join(others)}. BYNAME_URL sets the address in links.")
    engine.dispose()
    serve(settings, listener, workers)
