"""The Procfile's line, run as Heroku runs it: by a shell, in a copy of the source that pip has not installed."""

import asyncio
import os
import shutil
import signal
import subprocess
import sysconfig
import venv
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address, ip_network
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import psutil
import pytest

from server.settings import Settings
from server.simulation.process import free_port
from store.revisions import read_head
from tests.players import Tab, play_out
from tests.site import Site

ROOT = Path(__file__).parents[2]


@pytest.fixture
def slug(tmp_path):
    """What the Node and Python buildpacks leave."""
    if not (shutil.which("npm") and (ROOT / "node_modules/socket.io-client").exists()):
        pytest.skip("needs `npm install`")
    app = tmp_path / "app"
    for name in ("server", "matchmaking", "game", "scoring", "kb", "store", "corpus", "static"):
        shutil.copytree(ROOT / name, app / name, ignore=shutil.ignore_patterns("vendor"))
    shutil.copy(ROOT / "package.json", app)
    (app / "node_modules").symlink_to(ROOT / "node_modules")
    subprocess.run(["npm", "run", "-s", "heroku-postbuild"], cwd=app, check=True)
    venv.create(tmp_path / "python", symlinks=True)
    # The requirements, without the hook that an editable install leaves among them.
    [packages] = tmp_path.glob("python/lib/*/site-packages")
    (packages / "requirements.pth").write_text(sysconfig.get_path("purelib"))
    assert subprocess.run([tmp_path / "python/bin/python", "-Pc", "import server"], capture_output=True).returncode
    return app


@pytest.fixture
def self_signed_redis(tmp_path):
    if not (shutil.which("redis-server") and shutil.which("openssl")):
        pytest.skip("needs `redis-server` and `openssl` on the PATH")
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=nobody -keyout key -out cert"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    port = free_port()
    tls = f"--tls-port {port} --tls-cert-file cert --tls-key-file key --tls-auth-clients no --requirepass secret"
    command = ["redis-server", "--bind", "127.0.0.1", "--port", "0", "--save", "", *tls.split()]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as server:
        yield f"rediss://:secret@127.0.0.1:{port}"
        server.kill()


@asynccontextmanager
async def dyno(app, **config):
    kind, _, line = (ROOT / "Procfile").read_text().strip().partition(": ")
    assert kind == "web"
    env = {"PATH": f"{app.parent}/python/bin:/usr/bin:/bin", "HOME": str(app), "PORT": str(free_port()), **config}
    log = app.parent / "dyno.log"
    with log.open("wb") as out:
        process = subprocess.Popen(["bash", "-c", line], cwd=app, env=env, stdout=out, stderr=out, process_group=0)
    try:
        yield SimpleNamespace(port=int(env["PORT"]), pid=process.pid, log=log)
        # Heroku signals every process, and kills them after 30 seconds.
        os.killpg(process.pid, signal.SIGTERM)
        await asyncio.to_thread(process.wait, 30)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    assert "Traceback" not in log.read_text() and "No module" not in log.read_text(), log.read_text()


async def test_two_workers_serve_play_and_label(slug, blank_postgres, self_signed_redis):
    config = {"DATABASE_URL": blank_postgres.replace("postgresql://", "postgres://"), "REDIS_URL": self_signed_redis}
    with Site(slug, blank_postgres) as site:
        project = site.project(["the Bard is on", "so is the Boss"], rounds=2)
        async with dyno(slug, WEB_CONCURRENCY="2", **config) as site.server, aiohttp.ClientSession() as web:
            async with asyncio.timeout(60):
                while True:
                    with suppress(aiohttp.ClientError):
                        if (await (await web.get(site.url("/ready"))).json())["workers"] == 2:
                            break
                    await asyncio.sleep(0.1)
            assert (await web.get(site.url("/static/vendor/socket.io.esm.min.js"))).status == 200
            forged = await web.get(site.url("/"), headers={"X-Forwarded-Proto": "https"})
            assert forged.status == 200 and "Strict-Transport-Security" not in forged.headers
            worker = psutil.Process(site.server.pid).children()[0]
            trusted = [ip_network(each) for each in worker.environ()["BYNAME_TRUSTED_PROXIES"].split(",")]
            assert all(each.is_private for each in trusted) and any(ip_address("10.1.2.3") in each for each in trusted)
            tab = await Tab(site, project).open()
            await tab.play(solo=True)
            await play_out(tab)
            async with asyncio.timeout(60):
                with site.engine.connect() as db:
                    while read_head(db)[1] < 2:
                        await asyncio.sleep(0.1)


def test_web_concurrency_counts_only_where_several_workers_can_run():
    shared = {"database_url": "postgres://host/name", "redis_url": "redis://host"}
    assert Settings(web_concurrency=3, **shared).default_workers == 3
    assert [Settings(web_concurrency=3, **{name: shared[name]}).default_workers for name in shared] == [1, 1]


@pytest.mark.parametrize("name", ["BYNAME_TRUSTED_PROXIES", "BYNAME_METRICS_TOKEN"])
def test_a_wrong_setting_is_named(site, monkeypatch, name):
    monkeypatch.setenv(name, "router")
    assert f"{name} must" in site.run("serve", "--port=0", check=False).stderr
