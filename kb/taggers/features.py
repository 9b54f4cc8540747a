"""What the CRF sees of a text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corpus.records import Mention
from kb.taggers.handles import clues
from kb.taggers.lexicon import Word, parts
from kb.taggers.reading import Reading, Run
from kb.taggers.rules import find_names

OFFSETS = (-2, -1, 0, 1, 2)
# The kinds of a word's features that also bear on the words one and two places away.
_NEAR = ("word=", "shape=", "list=")
_FAR = ("shape=",)

# The shapes of the word before, this one and the next; whether the text is a headline; the rules' and base's verdicts.
Setting = tuple[str, str, str, bool, str, str]


class Item(NamedTuple):
    words: list[Word]
    settings: list[Setting]


def describe(reading: Reading, below: Sequence[Mention] = ()) -> Item:
    """`below` is what the base tagger found, for a CRF that is stacked on it."""
    size = len(reading.words)
    shapes = ["^", *[_kind(word) for word in reading.words], "$"]
    rules, base = _verdicts(find_names(reading), size, 100), _verdicts(reading.runs(below), size, 5)
    return Item(
        reading.words, list(zip(shapes, shapes[1:], shapes[2:], [reading.headline] * size, rules, base, strict=False))
    )


def word_features(word: Word) -> list[str]:
    sigil, lower = word.sigil, word.lower
    if word.shape == "link":
        return ["shape=link"]
    features = [f"word={sigil}{lower}", f"shape={sigil or word.shape}"]
    features += [f"list={sigil}{name}" for name in sorted(word.lists)]
    if sigil:
        features += [f"case={sigil}{word.shape}", f"size={sigil}{min(len(lower) // 3, 5)}", f"end={sigil}{lower[-2:]}"]
        features += [f"clue={sigil}{clue}" for clue in sorted(clues(word.text))]
        pieces = parts(word.text)
        features += [f"part={sigil}{piece}" for piece in pieces]
        features += [f"parts={sigil}{min(len(pieces), 4)}{'_' in lower}{lower[-1].isdigit()}"]
    elif len(lower) > 3:
        features += [f"end={lower[-2:]}", f"end={lower[-3:]}", f"start={lower[:3]}"]
    return features


def setting_features(setting: Setting) -> list[str]:
    before, shape, after, headline, rule, base = setting
    rule_label, base_label = rule.rpartition(" ")[0], base.rpartition(" ")[0]
    features = ["bias", f"style={headline} {shape}", f"left={before} {shape}", f"right={shape} {after}"]
    features += [f"rule={rule}", f"rule={rule_label}/{shape[0] in '@#'}"]
    if base:
        features += [f"base={base}", f"base={base_label}/{shape}", f"both={rule_label}/{base_label}"]
    return features


def attributes(item: Item) -> Iterator[list[tuple[int, str]]]:
    """For each word, the features that bear on it, each with the offset of the word that has it."""
    features = [word_features(word) for word in item.words]
    for at, setting in enumerate(item.settings):
        row = [(0, feature) for feature in (*features[at], *setting_features(setting))]
        for offset in OFFSETS:
            if offset and 0 <= at + offset < len(features):
                kinds = _NEAR if abs(offset) == 1 else _FAR
                row += [(offset, feature) for feature in features[at + offset] if feature.startswith(kinds)]
        yield row


def _kind(word: Word) -> str:
    return word.sigil or (word.shape + "o" if word.ordinary else word.shape)


def _verdicts(runs: list[Run], size: int, grades: int) -> list[str]:
    verdicts = [""] * size
    for first, last, kind, chance in runs:
        grade = round(chance * grades)
        verdicts[first : last + 1] = [f"B-{kind} {grade}"] + [f"I-{kind} {grade}"] * (last - first)
    return verdicts
