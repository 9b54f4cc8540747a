"""What a project's labels have taught."""

from msgspec import Struct, json

from kb.taggers.protocol import Tagger


class Lesson(Struct):
    summary: str

    @classmethod
    def none(cls) -> "Lesson":
        return cls("Nothing learnt.")

    @classmethod
    def from_bytes(cls, data: bytes) -> "Lesson":
        return json.decode(data, type=cls)

    def to_bytes(self) -> bytes:
        return json.encode(self)

    def over(self, base: Tagger) -> Tagger:
        return base
