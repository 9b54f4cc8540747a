import asyncio
import re
import time
from http.client import HTTPConnection
from urllib.parse import quote

import msgspec
import pytest
from sqlalchemy import select, update

from corpus.records import Answer, Mention, Text
from scoring.disagreements import disagreement, recurring
from scoring.verdicts import Case
from server.dataset.importing import import_texts
from server.statistics import Statistics, read_statistics, sample
from server.statistics.latest import Latest
from server.statistics.totals import read_progress
from store import accounts
from store.tables import texts
from tests.players import Crowd, mark
from tests.site import mention

PAGES = ("", "texts", "players", "disagreements")
POSTS = [
    "Off to the Hague <script>x</script>",
    "Back from the Hague",
    "Rain in Tromsø, 100% sure",
    "Nobody's\0 seen this",
]


class Desk:
    def __init__(self, site, project):
        self.port, self.project = (site.server or site.serve()).port, project
        with site.engine.begin() as db:
            researcher = accounts.create_guest(db, "Researcher")
            accounts.appoint(db, researcher, "researcher", project.id)
            self.token = accounts.sign_in(db, researcher)

    def ask(self, path, token):
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request("GET", f"/desk/{self.project.id}/{path}", headers={"Cookie": f"byname={token}"})
        response = connection.getresponse()
        page = response.read().decode()
        connection.close()
        return response.status, page

    def read(self, path):
        for _ in range(100):
            status, page = self.ask(path, self.token)
            assert status == 200
            if "Working out" not in page:
                assert "style=" not in page
                assert "<script>" not in page
                return page
            time.sleep(0.1)
        raise AssertionError("The figures never came.")

    def listed(self, query):
        return re.findall(r'class="clipped" title="(.*?)"', self.read(f"texts?{query}"))


def statistics(crowd):
    with crowd.engine.connect() as db:
        return read_statistics(db, crowd.project)


def study(site, **settings):
    crowd = Crowd(site.engine, site.project(POSTS, **settings))
    for seat, words in ((crowd.seat(), "Hague"), (crowd.seat(), "the Hague")):
        for number in (0, 1):
            crowd.mark(f"t{number}", mark(POSTS[number], words, "LOCATION"), seat=seat)
        crowd.mark("t2", mark(POSTS[2], "Tromsø", "LOCATION"), seat=seat)
    while crowd.stock("t2"):
        crowd.mark("t2", mark(POSTS[2], "Tromsø", "LOCATION"))
    return crowd


def test_the_pages_of_a_study(any_site):
    crowd = study(any_site)
    desk = Desk(any_site, crowd.project)
    overview = desk.read("")
    assert "Assisted agreement" in overview
    assert "network address" not in overview
    assert 'value="22.5"' in desk.read("?wage=22.5")
    for wage in ("nan", "inf", "-1", ""):
        assert 'value="15"' in desk.read(f"?wage={wage}")
    assert desk.listed("") == ["t1", "t0", "t2", "t3"]
    assert desk.listed("sort=status")[-1] == "t2"
    assert desk.listed("sort=time")[-1] == "t3"
    assert desk.listed("status=finished") == desk.listed(f"q={quote('TROMSØ')}") == desk.listed("q=%25") == ["t2"]
    assert desk.listed("q=hague&sort=status") == ["t0", "t1"]
    assert desk.listed("q=t3") == ["t3"]
    assert desk.listed("q=_") == desk.listed(f"page={10**6}") == []
    assert len(desk.listed("q=%00&sort=x&status=x")) == 4
    assert re.findall(r"in exports\">(p\d+)<", desk.read("players"))[:2] == ["p1", "p2"]
    found = desk.read("disagreements")
    assert "“<bdi>the</bdi>”" in found
    assert '<mark class="mention">the Hague</mark> &lt;script&gt;' in found
    any_site.run("delete", "t0")
    assert "Off to" not in desk.read("disagreements")


def test_a_class_that_has_seen_everything_is_told_what_is_left_and_why(site):
    crowd = Crowd(site.engine, site.project(["Off to Best Buy", "Click here to buy followers"]))
    for _ in range(3):
        crowd.mark("t0", mark("Off to Best Buy", "Best Buy", "LOCATION", "Best Buy"))
    desk = Desk(site, crowd.project)
    overview = desk.read("")
    for told in (">1 disputed<", ">1 open<", "needs a new player", "still open are screened or held"):
        assert told in overview
    assert desk.listed("status=disputed") == ["t0"]
    assert desk.listed("status=withheld") == desk.listed("status=withheld&sort=status&q=buy") == ["t1"]
    assert "whether “<bdi>Best Buy</bdi>” is the full name" in desk.read("texts/1")


def test_empty_projects_say_what_to_do_and_only_to_their_researchers(any_site):
    empty, waiting = Desk(any_site, any_site.project([])), Desk(any_site, any_site.project(POSTS, name="other"))
    assert "Start with some texts" in empty.read("")
    for told in ("4 texts, waiting for players", f"/p/{waiting.project.key}", "only on this machine"):
        assert told in waiting.read("")
    for page in PAGES:
        assert "Hague" not in empty.read(page)
        assert (waiting.ask(page, empty.token)[0], waiting.ask(page, "")[0]) == (404, 303)


def test_every_sort_pages_through_every_text_once(any_site):
    desk = Desk(any_site, any_site.project([f"Post {n}" for n in range(160)]))
    with any_site.engine.begin() as db:
        tied = update(texts).where(texts.c.id % 3 == 0)
        db.execute(tied.values(status="disputed", disagreement=texts.c.id % 2, seconds=5))
    for sort in ("disagreement", "time", "status", "import", "time&q=post"):
        seen = [id for page in range(1, 6) for id in desk.listed(f"sort={sort}&page={page}")]
        assert sorted(seen) == sorted(f"t{n}" for n in range(160))


def test_the_figures_and_the_bound_on_their_sample(any_site, monkeypatch):
    crowd = study(any_site, blind_share=1)
    found = statistics(crowd)
    assert (found.progress.open, found.progress.finished, found.effort.labels) == (3, 1, 1)
    assert (found.effort.answers, found.effort.answers_needed) == (7, [(3, 1)])
    assert (found.blind_agreement.texts, found.assisted_agreement) == (3, None)
    # Three marks matched on one text, and none of the four on the others.
    assert found.blind_agreement.span_f1.value == pytest.approx(3 / 7)
    assert msgspec.json.decode(msgspec.json.encode(found))["players"][0]["player"] == "p1"
    monkeypatch.setattr(sample, "MOST_ANSWERS", 2)
    assert statistics(crowd).blind_agreement.answers == 6
    monkeypatch.setattr(sample, "MOST_TEXTS", 2)
    one, again = statistics(crowd).blind_agreement, statistics(crowd).blind_agreement
    assert (one.texts, one.out_of, one) == (2, 3, again)


def test_checks_are_graded_but_finish_nothing(any_site):
    known = Text("r", "Ada met Bob", mentions=[mention("Ada met Bob", "Ada")])
    crowd = Crowd(any_site.engine, any_site.project([]))
    import_texts(any_site.engine, crowd.project, [known], reference=True)
    crowd.mark("r", mark(known.text, "Ada"), check=True)
    crowd.mark("r", mark(known.text, "Bob"), check=True)
    found = statistics(crowd)
    assert (found.checks.answers, found.checks.failed, found.checks.accuracy) == (2, 1, 0.5)
    assert (found.progress.history, found.effort.labels) == ([], 0)


def test_the_finish_is_expected_at_the_recent_pace(any_site):
    project = any_site.project([f"Post {n}" for n in range(30)])
    with any_site.engine.begin() as db:
        for place, id in enumerate(db.scalars(select(texts.c.id).limit(10)).all()):
            db.execute(update(texts).where(texts.c.id == id).values(status="finished", finished_at=1000 + 10 * place))
        progress = read_progress(db, project.id, now=1100)
        assert (progress.expected_finish, progress.history[-1]) == (1300, (1090, 10))
        assert read_progress(db, project.id, now=10**7).expected_finish is None


def test_one_address_that_holds_labels_back_is_named(any_site):
    crowd = Crowd(any_site.engine, any_site.project(POSTS, public=True))
    for _ in range(3):
        crowd.mark("t1", mark(POSTS[1], "Hague"), seat=crowd.seat(voice="classroom"))
    assert "100% of the latest answers came from 3 players" in Desk(any_site, crowd.project).read("")


def test_a_class_is_three_voices_until_they_become_one_in_any_kind_of_project(site):
    crowd = Crowd(site.engine, site.project(POSTS))
    seats = [crowd.seat() for _ in range(3)]
    for text_id in ("t0", "t1"):
        for seat in seats:
            crowd.mark(text_id, mark(POSTS[int(text_id[1])], "Hague", new="Hague"), seat=seat)
    assert statistics(crowd).shared_address is None
    for seat in seats[:2]:
        crowd.mark("t2", seat=msgspec.structs.replace(seat, voice="friends"))
    assert statistics(crowd).shared_address.players == 2


def case(id, text, *marked):
    return Case(id, text, [Answer(id, f"p{n}", marks) for n, marks in enumerate(marked)])


def test_each_kind_of_disagreement_counts_once_it_recurs():
    text = "@ada likes Paris and Nike's Monday"
    one = [
        mention(text, "@ada"),
        mention(text, "Paris", "LOCATION", "Paris, Texas"),
        mention(text, "Nike's"),
        mention(text, "Monday"),
    ]
    other = [mention(text, "ada"), mention(text, "Paris", "PERSON", "Paris Hilton"), mention(text, "Nike")]
    assert recurring([case("a", text, one, other, other)]) == []
    found = recurring([case(id, text, one, other, other) for id in "ab"])
    assert {each.kind: (each.words, each.sides[0], each.texts) for each in found} == {
        "type": ("", ("PERSON", 4), 2),
        "leading": ("@", ("left out", 4), 2),
        "trailing": ("'s", ("left out", 4), 2),
        "wording": ("Paris", ("Paris Hilton", 4), 2),
        "missed": ("Monday", ("left unmarked", 4), 2),
    }


def test_a_texts_disagreement():
    ada, bob = Mention(0, 3, "PERSON"), Mention(4, 7, "PERSON")
    assert disagreement(case("a", "Ada Bob", [ada])) is None
    assert disagreement(case("a", "Ada Bob", [], [])) == 0
    assert disagreement(case("a", "Ada Bob", [ada, bob], [ada])) == pytest.approx(1 / 3)


async def test_slow_figures_keep_nobody_waiting_and_are_worked_out_once(site):
    crowd, ready, reads = study(site), asyncio.Event(), []

    async def read(project):
        reads.append(project)
        await ready.wait()
        return statistics(crowd)

    latest = Latest(read)
    assert await asyncio.gather(latest.get(crowd.project), latest.get(crowd.project)) == [None, None]
    ready.set()
    await asyncio.sleep(0.01)
    assert (await latest.get(crowd.project)).progress.finished == len(reads) == 1


async def test_figures_that_were_quick_are_waited_for_when_a_busy_machine_is_slower(site):
    project, delays = site.project([]), [0, 0.2]

    async def read(project):
        await asyncio.sleep(delays.pop(0))
        return Statistics(*[len(delays)] * len(Statistics.__struct_fields__))

    latest = Latest(read)
    assert (await latest.get(project)).seed == 1
    assert (await latest.get(msgspec.structs.replace(project, edition=-1))).seed == 0
