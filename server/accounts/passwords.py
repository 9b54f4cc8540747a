"""Hashing passwords, off the event loop."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from corpus.errors import Refusal

SHORTEST, LONGEST = 8, 200

_HASHER = PasswordHasher()
# Each hash takes 64 MB, so only two run at once.
_THREADS = ThreadPoolExecutor(2, "passwords")


async def hash_password(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise Refusal(f"A password needs {SHORTEST} to {LONGEST} characters.")
    return await asyncio.get_running_loop().run_in_executor(_THREADS, _HASHER.hash, password)


async def is_right(password: str, stored: str | None) -> bool:
    if stored is None:
        # The same work, so that the time taken does not tell whether there is such an account.
        await asyncio.get_running_loop().run_in_executor(_THREADS, _HASHER.hash, password)
        return False
    try:
        return await asyncio.get_running_loop().run_in_executor(_THREADS, _HASHER.verify, stored, password)
    except VerificationError:
        return False
