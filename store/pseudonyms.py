"""How answers and exports name a member."""


def pseudonym(member_id: int) -> str:
    return f"p{member_id}"


def member_of(pseudonym: str) -> int:
    return int(pseudonym[1:])
