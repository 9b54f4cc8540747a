"""The `byname` command. Each subcommand imports what is heavy only when it runs, so that `--help` is quick."""

import atexit
import gc
import os
import sys
from typing import Any

import click

from corpus.errors import Refusal
from server.cli import (
    aggregate,
    agreement,
    backup,
    delete,
    exporting,
    importing,
    kb,
    move,
    project,
    rebuild,
    serve,
    simulate,
    staff,
    tag,
)


class _Byname(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None


@click.group(cls=_Byname, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="byname")
def byname() -> None:
    """A game in which players mark and link the names in posts, and their agreement grows a knowledge base."""


_ON_DATA = (importing, delete, exporting, kb, tag, aggregate, agreement, project, rebuild)
for module in (serve, simulate, staff, backup, move, *_ON_DATA):
    byname.add_command(module.command)


def main() -> None:
    # The matrices are small: more threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage, and the last collection before exit frees nothing that matters.
    gc.set_threshold(50_000, 20, 20)
    atexit.register(gc.freeze)
    byname(sys.argv[1:], prog_name="byname")
