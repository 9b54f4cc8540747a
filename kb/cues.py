"""What suggests that an alias is a mention where it stands, and what each cue is worth before any is learned."""

from collections.abc import Set

from corpus.names import fold
from kb.catalog import Entry
from kb.everyday import BEFORE_QUANTITIES, EVERYDAY, FUNCTION_WORDS, TITLES, UNITS, VERBS
from kb.matches import Match, Scan

Cues = dict[str, float]

# Log odds. A cue that is not listed starts at nothing.
PRIORS = {
    "alias": 1.5,
    "record": 1.0,
    "several words": 0.7,
    "cut differently": -4.0,  # "us a" is not the USA
    "lower case": -2.5,
    "lower-case phrase": -1.2,
    "not the acronym": -3.0,
    "one letter": -3.0,
    "function word": -2.0,
    "everyday, lower case": -2.5,
    "everyday, capital says nothing": -2.5,
    "everyday": -0.3,
    "opens a sentence": -0.2,
    "number": -2.0,
    "quantity": -4.5,
    "subject": 2.0,
    "on topic": 1.5,
    "after a title": 2.0,
    "inside a name": -3.0,
    "beside a name, in a headline": -1.5,
    "after an opening word": -1.0,
    "everyday, after an opening word": -2.0,
}
_SENTENCE_ENDS = frozenset('.!?:…"“|')
_SIGILS = ("@", "#")


def find_cues(scan: Scan, match: Match, entry: Entry, record: float, common: Set[str]) -> Cues:
    """`record` is the log odds from the alias's own counts, and `common` has the project's own everyday words."""
    words, keys, first, last = scan.words, scan.keys, match.first, match.last
    wording, alias = scan.wording(match), match.senses[0].wording
    before = words[first - 1].lower() if first else ""
    after = words[last + 1].lower() if last + 1 < len(words) else ""
    single, opens, number = first == last, _opens(scan, first), match.key.isdigit()
    everyday = all(not each or each in EVERYDAY or each in common for each in keys[first : last + 1])
    cues = ["alias", f"{match.key} after {before}", f"{match.key} before {after}"]
    if not single:
        cues.append("cut differently" if _is_cut_differently(wording, alias) else "several words")
    if opens:
        cues.append("opens a sentence")

    doubtful = number
    if number:
        cues += ["number", f"number after {before}", f"number before {after}"]
        if _is_quantity(before, after, opens):
            cues.append("quantity")
    elif _has_sigil(scan, first):
        # Handles and hashtags are in lower case whatever they mean.
        cues += [before, "everyday, capital says nothing"] if everyday else [before]
    else:
        lower = wording.islower()
        if lower and not alias.islower():
            cues.append("lower case" if single else "lower-case phrase")
        if alias.isupper() and len(match.key) <= 3 and not wording.isupper():
            cues.append("not the acronym")
        if len(match.key) == 1 and match.key.isascii():
            cues.append("one letter")
        if match.key in FUNCTION_WORDS and not (wording.isupper() and alias.isupper()):
            cues.append("function word")
        headline = not lower and _is_headline(words)
        if everyday and lower:
            cues.append("everyday, lower case")
        elif everyday:
            doubtful = single and (headline or (opens and not wording.isupper()))
            cues.append("everyday, capital says nothing" if doubtful else "everyday")
        if not lower:
            cues += _neighbours(scan, match, everyday, headline, common)

    if doubtful:
        if after in VERBS or after in ("'s", "’s") or after.endswith("ed"):
            cues.append("subject")
        if before in TITLES:
            cues.append("after a title")
    if (doubtful or everyday) and _is_on_topic(scan, match, entry):
        cues.append("on topic")
    # However often "Ohio" is a mention, it is none in "Ohio River".
    return dict.fromkeys(cues, 1.0) | {"record": min(record, 0) if "inside a name" in cues else record}


def _has_sigil(scan: Scan, place: int) -> bool:
    return place > 0 and scan.words[place - 1] in _SIGILS and scan.tokens.ends[place - 1] == scan.tokens.starts[place]


def _opens(scan: Scan, place: int) -> bool:
    if place == 0:
        return True
    tokens = scan.tokens
    return (
        scan.words[place - 1][-1] in _SENTENCE_ENDS
        or (scan.words[place - 2] == "@" and _has_sigil(scan, place - 1))
        or "\n" in tokens.text[tokens.ends[place - 1] : tokens.starts[place]]
    )


def _is_cut_differently(wording: str, alias: str) -> bool:
    if any(mark in wording and mark not in alias for mark in ",!?:;#@\n"):
        return True
    return fold(wording).count(" ") > fold(alias).count(" ") and (wording.islower() or "." in wording)


def _is_quantity(before: str, after: str, opens: bool) -> bool:
    if before in BEFORE_QUANTITIES and not opens:
        return True
    if after in UNITS or after in ("%", "-", "–", "/", "+", "°", "of") or after[:1].isdigit() or before[:1].isdigit():
        return True
    # Any other word is likely the thing counted.
    return after.isalpha() and after not in FUNCTION_WORDS and after not in VERBS and not after.endswith("ed")


def _is_headline(words: list[str]) -> bool:
    initials = [word[0].isupper() for word in words if len(word) > 2 and word.isalpha()]
    return len(initials) > 3 and sum(initials) > 0.8 * len(initials)


def _neighbours(scan: Scan, match: Match, everyday: bool, headline: bool, common: Set[str]) -> list[str]:
    """Capitalised words next to it, with which it may make a longer name."""
    cues, tokens = [], scan.tokens
    for place, gap in ((match.first - 1, match.first), (match.last + 1, match.last + 1)):
        if not 0 <= place < len(scan.words) or not scan.words[place][0].isupper():
            continue
        word = scan.keys[place]
        if word in FUNCTION_WORDS or word in TITLES or _has_sigil(scan, place):
            continue
        if "\n" in tokens.text[tokens.ends[gap - 1] : tokens.starts[gap]]:
            continue
        plain = word in EVERYDAY or word in common
        if place < match.first and _opens(scan, place):
            if not plain:
                cues.append("everyday, after an opening word" if everyday else "after an opening word")
        elif not (headline and plain):
            cues.append("beside a name, in a headline" if headline else "inside a name")
    return cues


def _is_on_topic(scan: Scan, match: Match, entry: Entry) -> bool:
    about = {word for word in fold(f"{entry.name} {entry.description}").split() if len(word) > 3} - EVERYDAY
    return not about.isdisjoint(scan.keys[: match.first] + scan.keys[match.last + 1 :])
