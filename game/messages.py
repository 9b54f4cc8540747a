"""Every message on the socket, by direction. Spans travel as inclusive token positions, never as string offsets.

The server's messages are the allow-list of what a player may see: nothing else is ever sent.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from scoring.points import Award

# Only `ranked` matches count on the boards. Answers in the last two are not evidence.
Mode = Literal["ranked", "friendly", "entry", "daily"]

MOST_MARKS = 200

Index = Annotated[int, Meta(ge=0, le=1_000_000)]
Token = Annotated[str, Meta(max_length=100)]
Line = Annotated[str, Meta(max_length=200)]


# From the player. Each is acknowledged with a Reply.


class Hello(Struct, forbid_unknown_fields=True):
    """The `auth` of the connection. The sign-in itself comes in the cookie."""

    project: Token  # the last part of the play link
    tab: Token = ""  # random, and the same after a reload
    # When the player is connected in another tab: move the game here, or join as a second player with the same voice.
    elsewhere: Literal["refuse", "take-over", "second-player"] = "refuse"


class Play(Struct, forbid_unknown_fields=True):
    """`play`: enter the lobby. A Snapshot follows each change. Until it is passed, this starts the entry test."""

    # Start at once, against recordings.
    solo: bool = False
    # Wait, however long, for whoever sends the same code. The two are one voice from then on.
    friend: Token = ""
    # Play today's daily set, or be shown it again.
    daily: bool = False
    # Start nothing, but say whether I may be dealt screened posts from my next match on.
    screened: bool | None = None


class NewEntity(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(max_length=200, pattern=r"\S")]
    description: Line = ""
    url: Annotated[str, Meta(max_length=500, pattern=r"^(https?://\S+)?\Z")] = ""


class Mark(Struct, forbid_unknown_fields=True):
    """A mention of a KB entity (`entity_id`), of a new one (`type` and `new`), or of a type alone."""

    first: Index
    last: Index
    type: Token = ""
    entity_id: Token | None = None
    new: NewEntity | None = None
    sure: bool = True
    note: Line = ""


class _Move(Struct, tag_field="kind", forbid_unknown_fields=True, kw_only=True):
    match: Token
    round: Index
    comment: Annotated[str, Meta(max_length=500)] = ""
    # Seconds spent on the last reveal, which are not time spent on this answer.
    lingered: Annotated[float, Meta(ge=0)] = 0


class MarkMove(_Move, tag="mark"):
    """`move` in a Mark round. No marks means "no names here"."""

    marks: Annotated[list[Mark], Meta(max_length=MOST_MARKS)]
    partial: bool = False
    # Indexes of taboo mentions that I think wrong. Their words can then be marked, for no points.
    challenges: Annotated[list[Index], Meta(max_length=MOST_MARKS)] = []


class ChooseMove(_Move, tag="choose"):
    """`move` in a Choose round: an option's index, or null for none of them."""

    choice: Index | None


class PassMove(_Move, tag="pass"):
    """`move` in any round, saying nothing."""


AnyMove = MarkMove | ChooseMove | PassMove


class Leave(Struct, forbid_unknown_fields=True):
    """`leave`: quit the lobby or the match."""


class Report(Struct, forbid_unknown_fields=True):
    """`report`: tell the moderators of something in a round of my match. It is not a move: to skip a post, pass."""

    round: Index
    reason: Literal["offensive", "private", "spam", "unreadable", "cheating"]
    about: Literal["post", "partner", "name", "note", "entity"] = "post"
    # A partner or their name: the one in the other seat, and not the one in that round's reveal.
    live: bool = False
    # The note, or the name of an entity that is not in the KB, as I was shown it.
    words: Line = ""
    entity_id: Token = ""


class Search(Struct, forbid_unknown_fields=True):
    """`search`: look in the KB."""

    query: Line


# From the server. Fields at their default are left out.


class Card(Struct, frozen=True, omit_defaults=True, gc=False):
    """An entity as players see it. One that is not in the KB has no id."""

    name: str
    type: str
    id: str | None = None
    description: str = ""


class Reply(Struct, omit_defaults=True):
    ok: bool
    error: str = ""
    # The fault was not in the message: send it again shortly.
    retry: bool = False
    entities: list[Card] | None = None


class Spot(Struct, omit_defaults=True, gc=False):
    """A mention on the screen."""

    first: int
    last: int
    type: str
    entity: Card | None = None
    unsure: bool = False
    note: str = ""


class Post(Struct):
    """The text is `gaps[0] + words[0] + gaps[1] + words[1] + ...`. The thread is what it replies to, oldest first."""

    words: list[str]
    gaps: list[str]
    thread: list[str]


class MarkView(Struct, tag_field="kind", tag="mark"):
    post: Post
    hints: list[Spot]
    # Settled already: shown linked, pay nothing, and cannot be marked.
    taboo: list[Spot]


class ChooseView(Struct, tag_field="kind", tag="choose"):
    """Rival readings of one mention, which may differ in span, type or entity. "None of them" is always on offer.

    An option without an entity says: a name of this type, but of no entity on offer.
    An entity without an id says: this is its full name, and it is none of the KB's entities on offer.
    """

    post: Post
    options: list[Spot]


class Profile(Struct, omit_defaults=True):
    """An entity with some of its aliases and, if one may be quoted, a post that mentions it."""

    entity: Card
    aliases: list[str]
    post: Post | None = None
    spot: Spot | None = None


class SameView(Struct, tag_field="kind", tag="same"):
    """Whether two entities are one. Choice 0 says that they are, choice 1 that they are not."""

    profiles: list[Profile]


View = MarkView | ChooseView | SameView


class Said(Struct, omit_defaults=True):
    """One side of a reveal. `silent` is a pass or a time-out."""

    marks: list[Spot] = []
    choice: int | None = None
    silent: bool = False


class Partner(Struct, omit_defaults=True):
    """`machine` stands in where nobody has answered the text before: the player is its pioneer.

    `key` is the known answer, in the entry test and the daily set.
    """

    kind: Literal["live", "recorded", "machine", "key"]
    name: str = ""
    simulated: bool = False


class Reveal(Struct):
    """A finished round. Against the machine, `theirs` is its guess, and points are pending until someone agrees."""

    round: int
    mine: Said
    theirs: Said
    partner: Partner
    awards: list[Award]
    # The sum of the awards, up to the cap. Accepting a decoy can make it negative.
    points: int
    pending: int
    # How many rounds in a row I have now agreed in. A round against the machine leaves it as it was.
    combo: int


class Clock(Struct):
    """Seconds from now. The round opens when the reveal before it has had its time; a draft is due when it closes."""

    opens_in: float
    closes_in: float


class Result(Struct):
    """How an entry test or a daily set went: the F-measure on spans and types, in percent."""

    score: int
    needed: int
    passed: bool


class Progress(Struct, omit_defaults=True):
    """`progress`: the match after a move. When a round has just ended, it has the reveal and the next round's view."""

    match: str
    # The round in play, from 0. Once the match is over for this player, `over` is set.
    round: int
    points: int
    pending: int
    # The live partner, while there is one.
    partner: Partner | None = None
    locked: bool = False
    partner_locked: bool = False
    # Absent in solo play, which is untimed.
    clock: Clock | None = None
    over: bool = False
    result: Result | None = None
    reveal: Reveal | None = None
    view: View | None = None


class PastRound(Struct):
    view: View
    reveal: Reveal


class MatchState(Struct, omit_defaults=True):
    mode: Mode
    rounds: int
    past: list[PastRound]
    # With the view of the round in play, unless the match is over.
    now: Progress
    # What I locked in, while my partner has yet to.
    mine: Said | None = None


class Me(Struct):
    name: str
    # Of ended matches, and pending points that have arrived.
    points: int
    guest: bool
    # Has passed the entry test, or the project has none.
    admitted: bool
    # Whether I take screened posts. Null if the project has none.
    screened: bool | None = None
    # A moderator has decided something that I have yet to read.
    rulings: bool = False


class Snapshot(Struct, omit_defaults=True):
    """`snapshot`: everything, on connecting and whenever the player enters or quits the lobby or starts a match.

    `exhausted` answers a `play` for which no texts were left.
    """

    me: Me
    types: list[str]
    state: Literal["idle", "waiting", "playing", "exhausted"]
    # Seconds until the lobby stops looking for a live partner.
    wait: float = 0
    # The code with which I am waiting for a friend.
    friend: str = ""
    match: MatchState | None = None


class Closed(Struct):
    """`closed`: the server is about to end this connection, and another would be refused."""

    # `banned`, `link` (the play link was renewed) or `sign-in`.
    reason: str


class Promotion(Struct):
    alias: str
    entity: Card


class News(Struct, omit_defaults=True):
    """`news`: aliases that I helped into the KB, and pending points that have just arrived."""

    promotions: list[Promotion] = []
    points: int = 0
    # On connecting: in how many of my rounds others have agreed with me since my last visit.
    away: int = 0
