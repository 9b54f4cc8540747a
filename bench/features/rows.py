"""What is timed. Words in braces are filled in from the generated project."""

from typing import NamedTuple


class Row(NamedTuple):
    # A method and a path with, after a space, the form or the name of a file to send; or a command's arguments.
    what: str
    who: str = "admin"
    # It changes something, or runs a command.
    once: bool = False
    # It fits a model to the whole project, or passes over all its answers: left out of the large one without --slow.
    slow: bool = False
    status: int = 200

    @property
    def name(self) -> str:
        shown = " ".join(self.what.split()[:2]) if self.what.startswith(("GET", "POST", "PUT")) else self.what
        return f"`{shown}`" + ("" if self.who in ("admin", "token", "nobody") else f", {self.who}")


def _pages(who: str, prefix: str, paths: str) -> list[Row]:
    return [Row(f"GET {prefix}{path}", who) for path in paths.split()]


def _form(what: str, who: str = "admin", status: int = 303) -> Row:
    return Row(f"POST {what}", who, once=True, status=status)


# The one is for SQLite alone, and the other for PostgreSQL.
BACKUP, MOVE = Row("byname backup copy.db"), Row("byname move byname.db")

COMMANDS = [
    Row("byname --help"),
    Row("byname project"),
    Row("byname staff add Ada --role moderator"),
    BACKUP,
    Row("byname import posts.jsonl"),
    Row("byname delete 20 21 22"),
    Row("byname export -o texts.jsonl"),
    Row("byname export --answers -o answers.jsonl"),
    Row("byname export --card", slow=True),
    Row("byname aggregate texts.jsonl answers.jsonl", slow=True),
    Row("byname agreement texts.jsonl answers.jsonl", slow=True),
    Row("byname tag posts.jsonl", slow=True),
    Row("byname kb import entities.jsonl"),
    Row("byname kb export"),
    Row("byname kb search {word}"),
    Row("byname simulate truth.jsonl --players 10 --seconds 2", slow=True),
]

PAGES = [
    *_pages("nobody", "", "/health /ready /signin /account/deleted /p/{key} /welcome/{invitation} /join/{link}"),
    Row("GET /prolific/{study}?PROLIFIC_PID=new", "nobody"),
    *_pages("admin", "", "/ /admin /metrics /desk /desk/"),
    *_pages("player", "/p/{key}/", "play standing summary boards?period=all me rulings"),
    *_pages("devoted player", "/p/{key}/", "summary boards?period=all me"),
    *_pages("player", "/account", "?done= /delete /data"),
    Row("GET /account/data", "devoted player"),
    *_pages("outsider", "/kb/1", "/ /?q={word} /?order=recent /entity?id=e1"),
    *_pages("admin", "/kb/1", "/ /?type=PERSON /entity?id=e0 /explain /edit?id=e0 /merge?id=e0 /duplicates /history"),
    Row("POST /kb/1/explain post=Saw+{name}+today"),
    # Its first call waits for the figures, so that the desk's pages have them.
    Row("GET /api/statistics", "token"),
    *_pages("admin", "/desk/1", "/ /players /disagreements /participants /settings /import /export /tokens"),
    *_pages("admin", "/desk/1/texts", "?page=1 ?sort=time&status=disputed ?sort=status&page={late} ?page={late}"),
    *_pages(
        "admin", "/desk/1/texts", "?q={word} ?q=nowhere ?q=troms%C3%B8 /500 /500/adjudicate /500/entities?q={word}"
    ),
    Row("GET /desk/1/texts/500/next", status=303),
    Row("GET /desk/1/export/download?scope=finished", once=True, slow=True),
    Row("GET /moderation", status=302),
    *_pages("admin", "/moderation/1", "/ /closed /log /boards?period=all"),
    *_pages("admin", "/moderation/1/cases/", "{usual} {devoted} {post} {entity}"),
    Row("GET /moderation/1/cases/{usual}/exclusion", once=True),
    Row("GET /moderation/1/cases/{devoted}/exclusion", once=True),
]

CALLS = [
    *_pages("token", "/api/", "openapi.json texts texts?status=disputed texts?status=reference"),
    *_pages("token", "/api/kb/", "search?q={word} entities entity?id=e0"),
    Row("GET /api/export", "token", once=True, slow=True),
    Row("POST /api/tag?filename=posts.jsonl posts.jsonl", "token", once=True, slow=True),
    Row("POST /api/import?filename=more.jsonl more.jsonl", "token", once=True),
]

# The last two start a refit in the background.
FORMS = [
    _form("/p/{key}", "nobody"),
    _form("/account name=Grace&password=a+long+password", "player"),
    _form("/signin name=Grace&password=a+long+password", "nobody"),
    _form("/kb/1/edit id=e0&name=Another+Name"),
    _form("/kb/1/merge id=e4&into=e8"),
    _form("/kb/1/split id=e4"),
    _form("/kb/1/delete id=e12"),
    _form("/desk/1/participants/links count=100", status=200),
    _form("/desk/1/delete-texts ids=30"),
    _form("/moderation/1/next"),
    _form("/moderation/1/cases/{post}/rule version=0&action=remove&reason=Spam"),
    _form("/account/delete answers=keep&password=a+long+password", "player"),
    _form("/moderation/1/cases/5/rule version=0&action=exclude&reason=Ring"),
    _form("/account/delete answers=withdraw&sure=true", "devoted player"),
]

LAST_COMMANDS = [
    Row("byname rebuild", slow=True),
    Row("byname delete --whole-project --project main", slow=True),
]

SERVE = Row("byname serve")
EVENTS = {event: Row(f"socket {event}") for event in ("connect", "play", "move", "search", "report", "leave")}
ROWS = [MOVE, *COMMANDS, SERVE, *EVENTS.values(), *PAGES, *CALLS, *FORMS, *LAST_COMMANDS]
