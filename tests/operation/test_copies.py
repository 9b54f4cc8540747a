"""`byname backup` and `byname move`."""

import asyncio

from sqlalchemy import delete, func, insert, select

from store.tables import metadata, moves, projects
from tests.players import Crowd, Tab, mark, play_out
from tests.site import Site

POSTS = [f"the Bard wrote play {number} \0 \uffff0 \\N\t😀" for number in range(12)]


def rows(site):
    with site.engine.connect() as db:
        return {table.name: set(db.execute(select(table))) for table in metadata.sorted_tables}


def refusal(site, *arguments):
    done = site.run(*arguments, check=False)
    assert done.returncode == 1
    return done.stderr


async def test_a_backup_during_play_is_private_and_holds_what_was_acknowledged(site):
    project = site.project(POSTS, rounds=4)
    site.serve()
    tab = await Tab(site, project).open()
    await tab.play(solo=True)
    await play_out(tab)
    await tab.play(solo=True)
    copy = site.folder / "copy.db"
    copy.write_text("an older backup")
    await asyncio.gather(asyncio.to_thread(site.run, "backup", copy), play_out(tab))
    assert copy.stat().st_mode & 0o777 == 0o600
    with Site(site.folder, f"sqlite:///{copy}") as restored:
        answers = restored.export("--answers")
    live = site.export("--answers")
    assert len(answers) >= 4 and all(answer in live for answer in answers)


def test_a_backup_spoils_nothing(site, blank_postgres):
    site.project(POSTS)
    (site.folder / "link.db").symlink_to("byname.db")
    (site.folder / "broken.db").write_text("not a database" * 99)
    (site.folder / "old.db").write_text("kept")
    before = sorted(site.folder.iterdir())
    for name in ("byname.db", "link.db", "byname.db-wal"):
        assert "live database" in refusal(site, "backup", name)
    assert "cannot be written" in refusal(site, "backup", "nowhere/copy.db")
    for url, why in (("sqlite:///broken.db", "not be copied"), ("sqlite:///no.db", "no data"), (blank_postgres, "pg_")):
        site.database_url = url
        assert why in refusal(site, "backup", "old.db")
    assert sorted(site.folder.iterdir()) == before and (site.folder / "old.db").read_text() == "kept"


async def test_a_moved_database_exports_the_same_and_play_goes_on(site, blank_postgres):
    project = site.project(POSTS, rounds=2)
    crowd = Crowd(site.engine, project)
    for _ in range(3):
        crowd.mark("t0", mark(POSTS[0], "Bard", new="William Shakespeare"))
    crowd.mark("t1")
    with site.engine.begin() as db:
        db.execute(delete(moves).where(moves.c.id == 4))
    server = site.serve()
    tab = await Tab(site, project).open()
    await tab.play(solo=True)
    site.engine.dispose()
    url, site.database_url = site.database_url, blank_postgres
    assert "stop the server" in refusal(site, "move", "byname.db")
    site.database_url = url
    server.stop()

    exports = (["export", "--all"], ["export", "--answers"], ["kb", "export"])
    exported, stored = [site.run(*each).stdout for each in exports], rows(site)
    site.engine.dispose()
    with Site(site.folder, blank_postgres) as new:
        assert "12 texts and 3 moves" in new.run("move", "byname.db").stderr
        assert rows(new) == stored and all(exported)
        assert [new.run(*each).stdout for each in exports] == exported
        assert "already has" in refusal(new, "move", "byname.db")
        new.serve()
        again = await Tab(new, project, tab.cookie).open()
        assert again.now.match == tab.now.match
        await play_out(again)
        await Tab(new, new.project(POSTS, name="second")).open()
        with new.engine.connect() as db:
            assert list(db.scalars(select(moves.c.id).order_by("id"))) == [1, 2, 3, 5, 6]


def test_a_move_that_fails_adds_nothing(site, blank_postgres):
    project = site.project(POSTS)
    with site.engine.connect() as db:
        db.exec_driver_sql("PRAGMA foreign_keys=OFF")
        db.execute(insert(metadata.tables["dailies"]).values(project_id=project.id + 1, day=1, text_ids=b""))
        db.commit()
    site.engine.dispose()
    (site.folder / "notes.txt").write_text("no database")
    assert "Set DATABASE_URL" in refusal(site, "move", "byname.db")
    with Site(site.folder, blank_postgres) as new:
        assert "Byname database" in refusal(new, "move", "notes.txt")
        assert "foreign key" in refusal(new, "move", "byname.db")
        with new.engine.connect() as db:
            assert db.scalar(select(func.count()).select_from(projects)) == 0
