"""Finding slurs, abuse and spam. Words match whole, so Scunthorpe and Niger pass."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from string import ascii_lowercase, digits

from corpus.screening import words

_LOOK_ALIKES = str.maketrans("аеёорсухіїкѕтпԁɡαεικνορτυı", "aeeopcyxiikstndgaeikvoptui")
_FOREIGN = re.compile("[\u0131\u0261\u0370-\u052f]")
# Marks and invisible characters join their neighbours, and anything else parts them.
_UNSEEN = re.compile("[\u00ad\u0300-\u036f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")


def _spelling(signs: str, letters: str) -> bytes:
    """A table that reads the signs as those letters, and punctuation as spaces."""
    read = {each: each for each in ascii_lowercase + digits} | dict(zip(signs, letters, strict=True))
    return bytes(ord(read.get(chr(code).lower(), " ")) for code in range(128)).ljust(256)


_LEET = _spelling("013457$", "oieasts")
# These signs are as often punctuation, so typed words are read both ways.
_WILD_LEET = _spelling("0134579$@!|+*", "oieastgsaiit*")


def _forms(listed: str) -> frozenset[bytes]:
    return frozenset(f"{word}{ending}".encode() for word in listed.split() for ending in ("", "s", "z"))


def _stretched(word: str, gap: str = "") -> str:
    """Each letter may repeat, and a star may stand for a vowel. Nothing backtracks."""
    runs = (("[*" + letter + "]" if letter in "aeiou" else letter, len([*run])) for letter, run in groupby(word))
    return gap.join(f"{letter}(?:{gap}{letter}){{{count - 1},}}+" for letter, count in runs)


def _any(listed: str, gap: str = "") -> str:
    return "|".join(_stretched(word, gap) for word in listed.split())


_SLURS = _forms(words.SLURS)
_SLUR_STEM = re.compile("|".join(words.SLUR_STEMS.split()).encode())
_INNOCENT = re.compile(rf"\b(?:{words.INNOCENT})\b".encode())
_SPAM = re.compile(rf"\b(?:{'|'.join(words.SPAM.values())})\b".encode())
_TELLING = _SLURS | {word.encode() for word in words.SPAM}
_STEMS = f"{words.SLUR_STEMS} {words.ABUSE_STEMS}"
_TYPED = re.compile(
    rf"(?<!\S)(?:{_any(f'{words.SLURS} {words.ABUSE}')})[sz]*(?!\S)|{_any(_STEMS)}"
    # Split by spaces, a stem must begin and end with words: "Tiffany F. Uckfield" is nobody's trick.
    rf"|(?<!\S)(?:{_any(_STEMS, ' ?')})(?:s|z|er|ers|ing|ed)?(?!\S)".encode()
)
_SPELLED_OUT = re.compile(rb"(?<!\S)\S(?: \S(?!\S)){2,}")
# With a capital and no path, a domain is a company's name: Booking.com.
_ADDRESS = re.compile(
    r"(?i:h[tx]{2}ps?:/|\bwww\.|\w\.[a-z]{2,6}/\w|\w@\w+\.[a-z]{2}|\w\.(?:xyz|top|click)\b|\w ?[(\[](?:dot|\.)[)\]])"
    r"|(?<![\w.-])[a-z0-9-]+\.(?:com|net|org|biz|info|io|gg|ly|ru)\b"
    r"|\+\d(?:[ ()-]{0,2}\d){9}|\b\d{3}[.-]\d{3}[.-]\d{4}\b"
)


def _plain(text: str) -> str:
    if text.isascii():
        return text
    text = _UNSEEN.sub("", unicodedata.normalize("NFKD", text))
    # Only beside Latin letters is another script a disguise.
    if _FOREIGN.search(text):
        return " ".join(
            word.lower().translate(_LOOK_ALIKES) if re.search("[a-zA-Z]", word) else word for word in text.split()
        )
    return text


def is_screened(post: str) -> bool:
    """Whether a post has a slur or is spam. Swearing and links are ordinary in posts."""
    letters = _plain(post).encode("ascii", "replace").translate(_LEET)
    if _TELLING.isdisjoint(found := letters.split()) and not _SLUR_STEM.search(letters):
        return False
    letters = _INNOCENT.sub(b"-", b" ".join(found))
    return not _SLURS.isdisjoint(letters.split()) or bool(_SLUR_STEM.search(letters) or _SPAM.search(letters))


@lru_cache(maxsize=1 << 14)
def is_offensive(text: str) -> bool:
    """Whether words that a player typed have a slur, strong abuse, a link or other spam."""
    plain = _plain(text)
    if _ADDRESS.search(plain):
        return True
    typed = plain.encode("ascii", "replace")
    for letters in {typed.translate(_LEET), typed.translate(_WILD_LEET)}:
        letters = _INNOCENT.sub(b"-", b" ".join(letters.split()))
        joined = _SPELLED_OUT.sub(lambda run: run[0].replace(b" ", b""), letters)
        if _SPAM.search(letters) or any(map(_TYPED.search, {letters, joined})):
            return True
    return False
