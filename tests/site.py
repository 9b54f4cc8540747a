"""One installation of Byname in a scratch folder."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack

from corpus.records import Mention, Text
from server.dataset.importing import import_texts
from server.simulation.process import run_server
from store.database import open_database
from store.projects import create_project
from store.settings import ProjectSettings


def mention(text, words, type="PERSON", entity=None, **more):
    start = text.index(words)
    return Mention(start, start + len(words), type, entity, **more)


def as_texts(posts):
    return [Text(f"t{number}", post) if isinstance(post, str) else post for number, post in enumerate(posts)]


class Site(ExitStack):
    def __init__(self, folder, database_url):
        super().__init__()
        self.folder = folder
        self.database_url = database_url
        self.engine = open_database(database_url)
        self.callback(self.engine.dispose)
        self.server = None

    def project(self, posts, *, name="main", public=False, **settings):
        """A project with these strings or Texts. Unless asked, it has no tagger or entry test, and nothing random."""
        settings = ProjectSettings(
            **{"blind_share": 0, "check_share": 0, "decoy_share": 0, "entry_test": False, "tagger": "none", **settings}
        )
        project = create_project(self.engine, name, public=public, settings=settings)
        import_texts(self.engine, project, as_texts(posts))
        return project

    def serve(self, clock_speed=1, **options):
        """Starts the server, and fails the test if it ever logs a traceback."""
        server = self.server = self.enter_context(run_server(self.folder, self.database_url, clock_speed, **options))
        self.callback(self._check_log, server)
        return server

    def url(self, path):
        return f"http://127.0.0.1:{self.server.port}{path}"

    def run(self, *arguments, check=True):
        """Runs a `byname` command."""
        env = {**os.environ, "DATABASE_URL": self.database_url}
        command = [sys.executable, "-P", "-m", "server.cli", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, encoding="utf-8", timeout=120)
        assert "Traceback" not in done.stderr, done.stderr
        assert not check or done.returncode == 0, done.stderr
        return done

    def export(self, *options):
        return [json.loads(line) for line in self.run("export", *options).stdout.split("\n") if line]

    @staticmethod
    def _check_log(server):
        assert not server.tracebacks(), server.log.read_text()
