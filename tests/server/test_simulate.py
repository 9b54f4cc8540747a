import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from random import Random

import psutil
import pytest

from corpus.errors import Refusal
from corpus.records import Mention, Text
from game.messages import Hello, Play, Snapshot
from server.simulation.client import Client, Disconnected, Refused, sign_in_guest
from server.simulation.mix import apportion, parse_mix
from server.simulation.process import run_server
from server.simulation.run import split_reference
from server.simulation.teams import Finisher, report_teams
from store.database import open_database
from store.projects import create_project

NAMES = [
    ("Marie Curie", "Marie Curie", "PERSON"),
    ("the Bard", "William Shakespeare", "PERSON"),
    ("MSU", "Michigan State University", "ORGANIZATION"),
    ("Big Apple", "New York City", "LOCATION"),
    ("Lisbon", "Lisbon", "LOCATION"),
    ("Jaws", "Jaws", "OTHER"),
]
TEXTS = 40
# Slow enough that a run is still going when the test steps in.
ENDLESS = ("--players", "2", "--speed", "1", "--seconds", "120")


def write_truth(path, names=NAMES):
    with path.open("w", encoding="utf-8") as file:
        for number in range(TEXTS):
            text, mentions = f"day {number}", []
            for words, entity, kind in Random(number).sample(names, 2):
                text += " and we spoke of "
                mentions.append({"start": len(text), "end": len(text) + len(words), "type": kind, "entity": entity})
                text += words
            thread = {"reply_to": str(number - 1)} if number % 4 == 1 else {}
            print(json.dumps({"id": str(number), "text": text, "mentions": mentions, **thread}), file=file)
    return path


@pytest.fixture
def truth(tmp_path):
    return write_truth(tmp_path / "truth.jsonl")


@contextmanager
def simulation(tmp_path, *arguments, **settings):
    (tmp_path / "temp").mkdir(exist_ok=True)
    with subprocess.Popen(
        [sys.executable, "-m", "server.cli", "simulate", *map(str, arguments)],
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(tmp_path / "temp"), **settings},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def simulate(tmp_path, *arguments, **settings):
    with simulation(tmp_path, *arguments, **settings) as process:
        out, err = process.communicate(timeout=120)
    assert "Traceback" not in err
    return process.returncode, out, err


def server_in_play(process):
    """The server's process, then its children, once the players are connected."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline and process.poll() is None:
        for server in psutil.Process(process.pid).children():
            if sum(each.status == psutil.CONN_ESTABLISHED for each in server.net_connections("tcp")) >= 2:
                time.sleep(0.5)
                return [server, *server.children(recursive=True)]
        time.sleep(0.1)
    process.terminate()
    pytest.fail(f"the players never connected: {process.communicate()[1]}")


def running(processes):
    alive = []
    for process in psutil.wait_procs(processes, timeout=2)[1]:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive


def rows(lines):
    return [json.loads(line) for line in lines.splitlines()]


def labels(texts):
    return {(text["id"], each["start"], each["end"], each["type"]) for text in texts for each in text["mentions"]}


def test_players_label_the_texts_and_leave_the_users_data_alone(tmp_path, truth):
    users = {"DATABASE_URL": f"sqlite:///{tmp_path}/mine.db", "BYNAME_CLOCK_SPEED": "nonsense", "PORT": "nonsense"}
    code, out, err = simulate(tmp_path, truth, "--players", 10, "--json", "-o", "out.jsonl", **users)
    assert code == 0, err
    report = json.loads(out)
    assert report["ending"] != "time"
    assert (report["players"], report["texts"], report["server_tracebacks"]) == (10, TEXTS, 0)
    assert report["answers_acked"] == report["answers_stored"] >= 2 * TEXTS
    assert report["texts_finished"] >= TEXTS / 2
    assert report["answers_per_finished_text"] >= 2
    assert report["aliases_promoted"] > 0
    assert report["server_cpu_ms_per_answer"] > 0 < report["server_rss_mb"]
    assert 0 < report["ack_ms_p50"] <= report["ack_ms_p99"]
    assert report["strategies"]["honest"]["players"] == 10
    assert report["strategies"]["honest"]["ranked_points_per_round"] > 0
    found, true = (labels(rows(path.read_text("utf-8"))) for path in (tmp_path / "out.jsonl", truth))
    assert 2 * len(found & true) / (len(found) + len(true)) > 0.75
    assert {path.name for path in tmp_path.rglob("*")} == {"truth.jsonl", "out.jsonl", "temp"}


def test_cheats_pass_the_entry_test_and_are_reported_apart(tmp_path, truth):
    code, out, err = simulate(tmp_path, truth, "--players", 8, "--mix", "honest=3,nothing=1", "--json")
    assert code == 0, err
    report = json.loads(out)
    honest, cheats = report["strategies"]["honest"], report["strategies"]["nothing"]
    assert (cheats["players"], cheats["accuracy"]) == (2, 0)
    assert cheats["rounds"] > 0
    assert cheats["ranked_points_per_round"] < honest["ranked_points_per_round"] / 4
    assert honest["accuracy"] > 0.5
    assert len({each["member_id"] for each in report["board"]}) == 8


def test_the_report_counts_the_top_ten_and_correlates_ranks():
    board = [Finisher(place, "honest", 0.9 - place / 100, 1000 // (place + 1), 10) for place in range(9)]
    board += [Finisher(9, "ring", 0.1, 5, 10), Finisher(10, "ring", None, 5, 10), Finisher(11, "random", None, 0, 0)]
    teams = report_teams(board)
    assert [(team.in_top_ten, team.rank_correlation) for team in teams.values()] == [(9, 1), (1, None), (0, None)]
    assert teams["ring"].ranked_points_per_round == 0.5


def test_the_harvest_goes_to_stdout_and_the_database_can_be_kept(tmp_path, truth):
    code, out, err = simulate(tmp_path, truth, "--reference-share", 0.25, "--seconds", 1, "--keep", "kept")
    assert code == 0, err
    assert "of 30 finished" in err
    assert sum(text["status"] == "reference" for text in rows(out)) == 10
    kept = (tmp_path / "kept" / "byname.db").read_bytes()

    code, _, err = simulate(tmp_path, truth, "--keep", "kept")
    assert code != 0
    assert "exists already" in err
    assert (tmp_path / "kept" / "byname.db").read_bytes() == kept


def test_a_lone_player_runs_out_of_texts_with_types_of_their_own(tmp_path):
    truth = write_truth(tmp_path / "truth.jsonl", [("Rex", "Rex", "DOG"), ("Tom", "Tom", "CAT")])
    code, out, err = simulate(tmp_path, truth, "--players", 1, "--speed", 1000, "--json")
    assert code == 0, err
    report = json.loads(out)
    assert (report["texts_finished"], report["refusals"]) == (0, {})
    # Each text once, after the entry test.
    assert report["answers_acked"] == report["answers_stored"] > TEXTS
    assert report["ending"] != "time"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_cleans_up(tmp_path, truth, number):
    with simulation(tmp_path, truth, *ENDLESS, "-o", "out.jsonl") as process:
        processes = server_in_play(process)
        process.send_signal(number)
        _, err = process.communicate(timeout=60)
    assert process.returncode != 0
    assert "Traceback" not in err
    assert not running(processes)
    assert {path.name for path in tmp_path.rglob("*")} == {"truth.jsonl", "temp"}


def test_a_server_that_dies_is_a_clear_error(tmp_path, truth):
    with simulation(tmp_path, truth, *ENDLESS) as process:
        processes = server_in_play(process)
        processes[0].kill()
        out, err = process.communicate(timeout=60)
    assert (process.returncode, out) == (1, "")
    assert "The server died" in err
    assert "Traceback" not in err
    assert not running(processes)


def test_truth_needs_labels_and_is_never_overwritten(tmp_path, truth):
    assert "overwrite" in simulate(tmp_path, truth, "-o", truth)[2]
    truth.write_text('{"text": "Go Hoosiers!"}\n')
    assert "has no mentions" in simulate(tmp_path, truth)[2]


async def test_the_client_calls_hears_and_learns_of_refusal_and_closing(tmp_path):
    url = f"sqlite:///{tmp_path}/test.db"
    engine = open_database(url)
    key = create_project(engine, "main", public=True).key
    engine.dispose()
    with run_server(tmp_path, url) as server:
        with pytest.raises(Refused):
            await Client.connect(server.port, None, Hello(key))
        cookie = await sign_in_guest(server.port, key)
        async with await Client.connect(server.port, cookie, Hello(key), keep_frames=True) as client:
            snapshot = await client.next_event()
            assert isinstance(snapshot, Snapshot)
            assert any(snapshot.me.name in frame for frame in client.frames)
            assert not (await client.call("play", {"solo": "very"})).ok
            assert (await client.call("play", Play(solo=True))).ok
            assert (await client.next_event()).match.mode == "entry"
        with pytest.raises(Disconnected):
            await client.next_event()
        with pytest.raises(Disconnected):
            await client.call("play", Play())


def test_only_the_seeded_reference_share_keeps_its_labels():
    texts = [Text(str(number), "Jo", "0", "finished", [Mention(0, 2, "PERSON")]) for number in range(1, 101)]
    reference, rest = split_reference(texts, 0.05, seed=1)
    assert (len(reference), len(rest)) == (5, 95)
    assert all(text.mentions for text in reference)
    assert all((text.mentions, text.status, text.reply_to) == (None, None, "0") for text in rest)
    assert reference == split_reference(texts, 0.05, seed=1)[0] != split_reference(texts, 0.05, seed=2)[0]


@pytest.mark.parametrize("mix", ["", "saint=1", "honest=", "honest=lots", "honest=-1", "honest=0", "honest=nan"])
def test_a_bad_mix_is_refused(mix):
    with pytest.raises(Refusal, match="--mix"):
        parse_mix(mix)


def test_shares_become_whole_players():
    assert parse_mix(" honest = 0.7 ") == {"honest": 0.7}
    assert apportion({"a": 0.7, "b": 0.3}, 20) == {"a": 14, "b": 6}
    assert apportion({"a": 1, "b": 1, "c": 1, "d": 0}, 4) == {"a": 2, "b": 1, "c": 1}
