"""Logs are for machines or for a terminal, and hold nothing private."""

import json
import os
import subprocess
import sys

from server.runtime.logs import ChildFailed, describe

# What is private comes as arguments, since a traceback shows the source.
FAILING = """
import logging, sys
from sqlalchemy import insert
from server.runtime.logs import start_logging
from store.database import connect
from store.tables import head

start_logging()
log, (url, words, *private) = logging.getLogger("byname.test"), sys.argv[1:]
for each in private:
    log.warning("Saw %s here", each)
try:
    with connect(url).begin() as db:
        db.execute(insert(head).values(id=1, revision=int(words[-6:]), last_move=0))
except Exception as error:
    log.warning("Waiting: %s", error.args[0])
    log.warning("Waiting: %s", error)
    raise ValueError(words) from error
"""
PRIVATE = ["/p/s3cret-key", "/welcome/s3cret", "redis://:s3cret@host", "/a?b=s3cret", "203.0.113.9", "2001:db8::7"]


def run(database_url, stderr):
    command = [sys.executable, "-c", FAILING, database_url, "my words 987654", *PRIVATE]
    return subprocess.run(command, stderr=stderr, text=True, timeout=60)


def test_each_line_is_json_and_says_where_but_not_what(database_url):
    said = run(database_url, subprocess.PIPE).stderr
    lines = [json.loads(line) for line in said.splitlines()]
    assert [list(line) for line in lines] == [["time", "level", "logger", "message", "process", "exception"]] * 9
    assert (lines[0]["level"], lines[0]["logger"]) == ("warning", "byname.test")
    assert all(line["message"].startswith("Saw ") and line["message"].endswith(" here") for line in lines[:6])
    assert all("unique" in line["message"].lower() for line in lines[6:8])
    assert "Traceback (most recent call last)" in said and "IntegrityError" in lines[-1]["exception"]
    assert lines[-1]["exception"].endswith("ValueError")
    assert [each for each in ("s3cret", "203.0", "db8", "my words", "987654", "(id)=") if each in said] == []


def test_a_terminal_gets_readable_lines(sqlite_url):
    screen, terminal = os.openpty()
    child = subprocess.Popen([sys.executable, "-c", FAILING, sqlite_url, "123456", PRIVATE[0]], stderr=terminal)
    os.close(terminal)
    with os.fdopen(screen, errors="replace") as shown:
        assert shown.readline().endswith(f" WARNING byname.test[{child.pid}] Saw /p/[hidden] here\n")
    child.wait(60)


def test_of_a_failed_command_only_places_and_types_are_kept():
    said = 'Traceback (most recent call last):\n  File "a.py", line 3, in read\n    go()\nKeyError: "my words"\n'
    assert describe(ChildFailed(1, said)).endswith('exit code 1\n  File "a.py", line 3, in read\nKeyError')
