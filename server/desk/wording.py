"""Figures as the desk writes them. A dash is a figure that is undefined."""

from datetime import UTC, datetime

_UNITS = (("year", 365 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60))


def number(value: float | None, digits: int = 0) -> str:
    return "–" if value is None else f"{value:z,.{digits}f}"


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    noun, length = next((unit for unit in _UNITS if seconds >= 2 * unit[1]), ("second", 1))
    return count(round(seconds / length), noun)


def hours(amount: float) -> str:
    return f"{amount:,.1f} hours" if amount >= 2 else duration(3600 * amount)


def moment(at: float, span: float) -> str:
    """In UTC, as exactly as it takes to tell apart times within `span` seconds."""
    when = datetime.fromtimestamp(at, UTC)
    if span < 600:
        return f"{when:%H:%M:%S}"
    return f"{when.day} {when:%b %H:%M}" if span < 3 * 86400 else f"{when.day} {when:%b %Y}"
