"""The `byname` command. Each subcommand imports what is heavy only when it runs, so that `--help` is quick."""

import os
import sys
from typing import Any

import click

from corpus.errors import Refusal
from server.cli import (
    aggregate,
    agreement,
    delete,
    exporting,
    importing,
    kb,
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


for module in (serve, importing, delete, exporting, kb, tag, aggregate, agreement, project, rebuild, simulate, staff):
    byname.add_command(module.command)


def main() -> None:
    # The matrices are small: more threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    byname(sys.argv[1:], prog_name="byname")
