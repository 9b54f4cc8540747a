"""The one kind of error that users are meant to read."""


class Refusal(Exception):
    """A mistake that the user can mend. The message is one sentence with the cause and, if there is one, the cure."""
