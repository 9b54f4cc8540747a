"""Installed away from the checkout, as a user would, the demo is playable."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.request import urlopen

import pytest

from corpus.formats import read_texts
from game.entry import built_in_texts
from tests.players import Tab, play_out

ROOT = Path(__file__).parent.parent

pytestmark = pytest.mark.skipif(
    not os.environ.get("BYNAME_TEST_INSTALL"), reason="downloads packages: set BYNAME_TEST_INSTALL=1"
)


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture
def source(tmp_path):
    """A repository of the working tree's files, without anything built."""
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tmp_path / "source" / name)
    for command in ("init -q", "add .", "-c user.name=test -c user.email=test@example.org commit -qm test"):
        run("git", *command.split(), cwd=tmp_path / "source")
    return tmp_path / "source"


@pytest.mark.parametrize("way", ["wheel", "git"])
async def test_the_demo_is_playable(tmp_path, source, way):
    package = f"git+{source.as_uri()}"
    if way == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, cwd=source)
        [package] = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    run("venv/bin/pip", "install", "-q", "--no-compile", "-c", source / "requirements.txt", package, cwd=tmp_path)
    shutil.rmtree(source)

    known = [*built_in_texts(), *read_texts(ROOT / "server" / "demo" / "reference.jsonl")]
    command = ["venv/bin/byname", "serve", "--demo", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            origin, port, key = re.search(r"(http://127.0.0.1:(\d+))/p/(\w+)", server.stdout.readline()).groups()
            for path in (f"/p/{key}", "/static/vendor/socket.io.esm.min.js", "/static/styles/play.css"):
                assert urlopen(origin + path, timeout=30).status == 200
            tab = await Tab(SimpleNamespace(server=SimpleNamespace(port=int(port))), SimpleNamespace(key=key)).open()
            assert (await tab.play()).match.mode == "entry"
            await play_out(tab, known)
            assert (await tab.play(solo=True)).match.mode == "ranked"
            await tab.send(tab.move())
            assert (await tab.reveal()).partner.kind in ("recorded", "machine")
        finally:
            server.terminate()
    assert (tmp_path / "byname-demo.db").exists()
