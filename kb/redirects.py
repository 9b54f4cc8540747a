"""How staff's decisions about entities show in labels and exports."""

from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, select

from corpus.records import Answer, Mention
from kb.ids import found_id
from store.tables import entities

_OURS = entities.c.project_id == bindparam("project")
_EDITED = select(entities).where(_OURS, entities.c.edited)
_TARGETS = select(entities).where(_OURS, entities.c.id.in_(_EDITED.with_only_columns(entities.c.merged_into)))


class Redirects:
    def __init__(self, db: Connection, project_id: int) -> None:
        edited = {row.id: row for row in db.execute(_EDITED, {"project": project_id})}
        rows = edited and edited | {row.id: row for row in db.execute(_TARGETS, {"project": project_id})}
        # The name, id and Wikidata id that each edited entity now has. A deleted one has none.
        self._links: dict[str | None, tuple[str | None, str | None, str | None]] = {}
        for entity_id, row in edited.items():
            wikidata = row.wikidata
            while row.merged_into:
                row = rows[row.merged_into]
            self._links[entity_id] = (None, None, None) if row.deleted else (row.name, row.id, row.wikidata or wikidata)

    def __bool__(self) -> bool:
        return bool(self._links)

    def mention(self, mention: Mention) -> Mention:
        if (link := self._links.get(mention.entity_id)) is None:
            return mention
        confidence = mention.link_confidence if link[0] else None
        return replace(mention, entity=link[0], entity_id=link[1], wikidata=link[2], link_confidence=confidence)

    def entity_id(self, entity_id: str) -> str | None:
        return self._links[entity_id][1] if entity_id in self._links else entity_id

    def mentions(self, mentions: list[Mention]) -> list[Mention]:
        return [*map(self.mention, mentions)] if self._links else mentions

    def answer(self, answer: Answer, text: str) -> Answer:
        if not self._links:
            return answer

        def follow(mark: Mention) -> Mention:
            # Those who proposed an entity knew no id for it.
            if mark.entity and not mark.entity_id:
                entity_id = found_id(mark, text[mark.start : mark.end], answer.text_id)
                mark = replace(mark, entity_id=entity_id, copied=False) if entity_id in self._links else mark
            return self.mention(mark)

        vote = answer.vote and replace(answer.vote, options=[*map(follow, answer.vote.options)])
        return replace(answer, mentions=[*map(follow, answer.mentions)], hints=self.mentions(answer.hints), vote=vote)
