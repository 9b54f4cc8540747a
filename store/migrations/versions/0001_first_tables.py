"""The first tables."""

import sqlalchemy as sa
from alembic import op

from store.columns import RowId, Words

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "barred_names",
        sa.Column("name_hash", Words, nullable=False),
        sa.PrimaryKeyConstraint("name_hash", name="pk_barred_names"),
    )
    op.create_table(
        "head",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("last_move", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_head"),
    )
    op.create_table(
        "players",
        sa.Column("id", RowId, nullable=False),
        sa.Column("name", Words, nullable=False),
        sa.Column("login", Words, nullable=True),
        sa.Column("password", Words, nullable=True),
        sa.Column("simulated", sa.Boolean(), nullable=False),
        sa.Column("twin_of", RowId, nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("deleted_at", sa.Double(), nullable=True),
        sa.Column("erasing", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["twin_of"], ["players.id"], name="fk_players_twin_of", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_players"),
        sa.UniqueConstraint("login", name="uq_players_login"),
        sa.UniqueConstraint("twin_of", name="uq_players_twin_of"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_players_id",
        "players",
        ["id"],
        unique=False,
        sqlite_where=sa.text("erasing = 1"),
        postgresql_where=sa.text("erasing"),
    )
    op.create_table(
        "projects",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", Words, nullable=False),
        sa.Column("key", Words, nullable=False),
        sa.Column("salt", Words, nullable=False),
        sa.Column("public", sa.Boolean(), nullable=False),
        sa.Column("settings", sa.LargeBinary(), nullable=False),
        sa.Column("edition", sa.Integer(), nullable=False),
        sa.Column("heard", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_projects"),
        sa.UniqueConstraint("key", name="uq_projects_key"),
        sa.UniqueConstraint("name", name="uq_projects_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "api_tokens",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("player_id", RowId, nullable=False),
        sa.Column("name", Words, nullable=False),
        sa.Column("token_hash", Words, nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_api_tokens_player_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_api_tokens_project_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_api_tokens"),
        sa.UniqueConstraint("token_hash", name="uq_api_tokens_token_hash"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "changes",
        sa.Column("id", RowId, nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("entity_id", Words, nullable=False),
        sa.Column("player_id", RowId, nullable=True),
        sa.Column("action", Words, nullable=False),
        sa.Column("detail", Words, nullable=False),
        sa.Column("undo", sa.LargeBinary(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_changes_player_id", ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_changes_project_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_changes"),
    )
    op.create_index("ix_changes_project_id_entity_id", "changes", ["project_id", "entity_id"], unique=False)
    op.create_table(
        "dailies",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("text_ids", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_dailies_project_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project_id", "day", name="pk_dailies"),
    )
    op.create_table(
        "duplicates",
        sa.Column("id", RowId, nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("one", Words, nullable=False),
        sa.Column("other", Words, nullable=False),
        sa.Column("status", Words, nullable=False),
        sa.Column("same", sa.Integer(), nullable=False),
        sa.Column("different", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_duplicates_project_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_duplicates"),
        sa.UniqueConstraint("project_id", "one", "other", name="uq_duplicates_project_id_one_other"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_duplicates_project_id_status", "duplicates", ["project_id", "status"], unique=False)
    op.create_table(
        "entities",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("id", Words, nullable=False),
        sa.Column("name", Words, nullable=False),
        sa.Column("key", Words, nullable=False),
        sa.Column("type", Words, nullable=False),
        sa.Column("description", Words, nullable=False),
        sa.Column("url", Words, nullable=False),
        sa.Column("wikidata", Words, nullable=True),
        sa.Column("imported", sa.Boolean(), nullable=False),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.Column("merged_into", Words, nullable=True),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.Column("edited", sa.Boolean(), nullable=False),
        sa.Column("approved", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_entities_project_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project_id", "id", name="pk_entities"),
    )
    op.create_index(
        "ix_entities_project_id",
        "entities",
        ["project_id"],
        unique=False,
        sqlite_where=sa.text("edited = 1"),
        postgresql_where=sa.text("edited"),
    )
    op.create_index("ix_entities_project_id_key", "entities", ["project_id", "key"], unique=False)
    op.create_index("ix_entities_project_id_revision_id", "entities", ["project_id", "revision", "id"], unique=False)
    op.create_index(
        "ix_entities_project_id_type_key_listed_approved_wikidata",
        "entities",
        ["project_id", "type", "key", "listed", "approved", "wikidata"],
        unique=False,
    )
    op.create_table(
        "invitations",
        sa.Column("token_hash", Words, nullable=False),
        sa.Column("player_id", RowId, nullable=True),
        sa.Column("expires_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_invitations_player_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("token_hash", name="pk_invitations"),
    )
    op.create_table(
        "lessons",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("base", Words, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.Column("usage", sa.LargeBinary(), nullable=False),
        sa.Column("examples", sa.Integer(), nullable=False),
        sa.Column("state", Words, nullable=False),
        sa.Column("trained_at", sa.Double(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_lessons_project_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project_id", "base", name="pk_lessons"),
    )
    op.create_table(
        "matches",
        sa.Column("id", Words, nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("mode", Words, nullable=False),
        sa.Column("deal", sa.LargeBinary(), nullable=False),
        sa.Column("text_ids", sa.LargeBinary(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_matches_project_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_matches"),
    )
    op.create_index("ix_matches_id_mode", "matches", ["id", "mode"], unique=False)
    op.create_table(
        "members",
        sa.Column("id", RowId, nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("player_id", RowId, nullable=False),
        sa.Column("notice_version", Words, nullable=False),
        sa.Column("joined_at", sa.Double(), nullable=False),
        sa.Column("admitted", sa.Boolean(), nullable=False),
        sa.Column("voice", Words, nullable=True),
        sa.Column("seen_at", sa.Double(), nullable=True),
        sa.Column("on_boards", sa.Boolean(), nullable=False),
        sa.Column("sees_screened", sa.Boolean(), nullable=False),
        sa.Column("address", Words, nullable=True),
        sa.Column("muted", sa.Boolean(), nullable=False),
        sa.Column("unranked", sa.Boolean(), nullable=False),
        sa.Column("excluded", sa.Boolean(), nullable=False),
        sa.Column("banned", sa.Boolean(), nullable=False),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=True),
        sa.CheckConstraint("excluded OR NOT withdrawn", name="ck_members_withdrawn"),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_members_player_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_members_project_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_members"),
        sa.UniqueConstraint("player_id", "project_id", name="uq_members_player_id_project_id"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_members_project_id",
        "members",
        ["project_id"],
        unique=False,
        sqlite_where=sa.text("excluded = 1"),
        postgresql_where=sa.text("excluded"),
    )
    op.create_index(
        "ix_members_project_id_address",
        "members",
        ["project_id", "address"],
        unique=False,
        sqlite_where=sa.text("address IS NOT NULL"),
        postgresql_where=sa.text("address IS NOT NULL"),
    )
    op.create_index(
        "ix_members_revision",
        "members",
        ["revision"],
        unique=False,
        sqlite_where=sa.text("revision IS NOT NULL"),
        postgresql_where=sa.text("revision IS NOT NULL"),
    )
    op.create_table(
        "models",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.Column("heard", sa.BigInteger(), nullable=False),
        sa.Column("fitted_at", sa.Double(), nullable=False),
        sa.Column("cpu_seconds", sa.Double(), nullable=False),
        sa.Column("outdated_before", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_models_project_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project_id", name="pk_models"),
    )
    op.create_table(
        "participants",
        sa.Column("id", RowId, nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("player_id", RowId, nullable=True),
        sa.Column("token_hash", Words, nullable=True),
        sa.Column("token_start", Words, nullable=True),
        sa.Column("prolific_id", Words, nullable=True),
        sa.Column("study_id", Words, nullable=True),
        sa.Column("session_id", Words, nullable=True),
        sa.Column("arrived_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_participants_player_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_participants_project_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_participants"),
        sa.UniqueConstraint("project_id", "prolific_id", name="uq_participants_project_id_prolific_id"),
        sa.UniqueConstraint("token_hash", name="uq_participants_token_hash"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_participants_player_id", "participants", ["player_id"], unique=False)
    op.create_table(
        "roles",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("player_id", RowId, nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=True),
        sa.Column("role", Words, nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_roles_player_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_roles_project_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_roles"),
    )
    op.create_index("ix_roles_player_id", "roles", ["player_id"], unique=False)
    op.create_table(
        "signins",
        sa.Column("token_hash", Words, nullable=False),
        sa.Column("player_id", RowId, nullable=False),
        sa.Column("expires_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_signins_player_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("token_hash", name="pk_signins"),
    )
    op.create_index("ix_signins_player_id", "signins", ["player_id"], unique=False)
    op.create_table(
        "studies",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("key", Words, nullable=False),
        sa.Column("code", Words, nullable=False),
        sa.Column("matches", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_studies_project_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project_id", name="pk_studies"),
        sa.UniqueConstraint("key", name="uq_studies_key"),
    )
    op.create_table(
        "tagging",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("cpu_seconds", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_tagging_project_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project_id", name="pk_tagging"),
    )
    op.create_table(
        "texts",
        sa.Column("id", RowId, nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("source_id", Words, nullable=False),
        sa.Column("body", Words, nullable=False),
        sa.Column("reply_to", Words, nullable=True),
        sa.Column("meta", sa.LargeBinary(), nullable=True),
        sa.Column("given", sa.LargeBinary(), nullable=True),
        sa.Column("status", Words, nullable=False),
        sa.Column("draw", sa.BigInteger(), nullable=False),
        sa.Column("blind", sa.Boolean(), nullable=False),
        sa.Column("reserved", sa.Boolean(), nullable=False),
        sa.Column("screened", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("held", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("moderated", sa.BigInteger(), nullable=True),
        sa.Column("labels", sa.LargeBinary(), nullable=True),
        sa.Column("voices", sa.Integer(), nullable=True),
        sa.Column("brief", sa.LargeBinary(), nullable=True),
        sa.Column("revision", sa.BigInteger(), nullable=True),
        sa.Column("answers", sa.Integer(), nullable=True),
        sa.Column("needed", sa.Integer(), nullable=True),
        sa.Column("label_count", sa.Integer(), nullable=True),
        sa.Column("disagreement", sa.Double(), nullable=True),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.Column("finished_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_texts_project_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_texts"),
        sa.UniqueConstraint("project_id", "source_id", name="uq_texts_project_id_source_id"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_texts_project_id_disagreement_id_status",
        "texts",
        ["project_id", "disagreement", "id", "status"],
        unique=False,
        sqlite_where=sa.text("disagreement IS NOT NULL"),
        postgresql_where=sa.text("disagreement IS NOT NULL"),
    )
    op.create_index(
        "ix_texts_project_id_moderated",
        "texts",
        ["project_id", "moderated"],
        unique=False,
        sqlite_where=sa.text("moderated IS NOT NULL"),
        postgresql_where=sa.text("moderated IS NOT NULL"),
    )
    op.create_index(
        "ix_texts_project_id_reply_to",
        "texts",
        ["project_id", "reply_to"],
        unique=False,
        sqlite_where=sa.text("reply_to IS NOT NULL"),
        postgresql_where=sa.text("reply_to IS NOT NULL"),
    )
    op.create_index(
        "ix_texts_project_id_revision",
        "texts",
        ["project_id", "revision"],
        unique=False,
        sqlite_where=sa.text("revision IS NOT NULL"),
        postgresql_where=sa.text("revision IS NOT NULL"),
    )
    op.create_index(
        "ix_texts_project_id_seconds_id_status",
        "texts",
        ["project_id", "seconds", "id", "status"],
        unique=False,
        sqlite_where=sa.text("seconds IS NOT NULL"),
        postgresql_where=sa.text("seconds IS NOT NULL"),
    )
    op.create_index(
        "ix_texts_project_id_status",
        "texts",
        ["project_id", "status"],
        unique=False,
        sqlite_where=sa.text("held = 1"),
        postgresql_where=sa.text("held"),
    )
    op.create_index("ix_texts_project_id_status_draw", "texts", ["project_id", "status", "draw"], unique=False)
    op.create_index(
        "ix_texts_project_id_status_draw_id",
        "texts",
        ["project_id", "status", "draw", "id"],
        unique=False,
        sqlite_where=sa.text("screened = 1"),
        postgresql_where=sa.text("screened"),
    )
    op.create_table(
        "aliases",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("entity_id", Words, nullable=False),
        sa.Column("key", Words, nullable=False),
        sa.Column("wording", Words, nullable=False),
        sa.Column("imported", sa.Boolean(), nullable=False),
        sa.Column("promoted", sa.Boolean(), nullable=False),
        sa.Column("uses", sa.Integer(), nullable=False),
        sa.Column("note", Words, nullable=False),
        sa.Column("finders", sa.LargeBinary(), nullable=True),
        sa.Column("found_by", RowId, nullable=True),
        sa.Column("found_move", sa.BigInteger(), nullable=True),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["found_by"], ["members.id"], name="fk_aliases_found_by", ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_aliases_project_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project_id", "entity_id", "key", name="pk_aliases"),
    )
    op.create_index(
        "ix_aliases_found_by",
        "aliases",
        ["found_by"],
        unique=False,
        sqlite_where=sa.text("found_by IS NOT NULL"),
        postgresql_where=sa.text("found_by IS NOT NULL"),
    )
    op.create_index(
        "ix_aliases_project_id_key",
        "aliases",
        ["project_id", "key"],
        unique=False,
        sqlite_where=sa.text("promoted = 1"),
        postgresql_where=sa.text("promoted"),
    )
    op.create_index("ix_aliases_project_id_revision", "aliases", ["project_id", "revision"], unique=False)
    op.create_table(
        "amends",
        sa.Column("member_id", RowId, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("recount", sa.Boolean(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["member_id"], ["members.id"], name="fk_amends_member_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("member_id", name="pk_amends"),
    )
    op.create_table(
        "cases",
        sa.Column("id", RowId, nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("member_id", RowId, nullable=True),
        sa.Column("text_id", RowId, nullable=True),
        sa.Column("entity_id", Words, nullable=True),
        sa.Column("open", sa.Boolean(), nullable=False),
        sa.Column("signs", sa.LargeBinary(), nullable=False),
        sa.Column("reviewed", sa.LargeBinary(), nullable=False),
        sa.Column("suspicion", sa.Double(), nullable=False),
        sa.Column("claimed_by", RowId, nullable=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("opened_at", sa.Double(), nullable=False),
        sa.Column("closed_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["claimed_by"], ["players.id"], name="fk_cases_claimed_by", ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["member_id"], ["members.id"], name="fk_cases_member_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_cases_project_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["text_id"], ["texts.id"], name="fk_cases_text_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_cases"),
        sa.UniqueConstraint("member_id", name="uq_cases_member_id"),
        sa.UniqueConstraint("project_id", "entity_id", name="uq_cases_project_id_entity_id"),
        sa.UniqueConstraint("text_id", name="uq_cases_text_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_cases_project_id_open", "cases", ["project_id", "open"], unique=False)
    op.create_table(
        "evidence",
        sa.Column("text_id", RowId, nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("entity_id", Words, nullable=False),
        sa.Column("key", Words, nullable=False),
        sa.Column("sighting", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_evidence_project_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["text_id"], ["texts.id"], name="fk_evidence_text_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("text_id", "place", name="pk_evidence"),
    )
    op.create_index(
        "ix_evidence_project_id_entity_id_key", "evidence", ["project_id", "entity_id", "key"], unique=False
    )
    op.create_table(
        "guesses",
        sa.Column("text_id", RowId, nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("mentions", sa.LargeBinary(), nullable=False),
        sa.Column("made_by", Words, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_guesses_project_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["text_id"], ["texts.id"], name="fk_guesses_text_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("text_id", name="pk_guesses"),
    )
    op.create_index("ix_guesses_project_id_revision", "guesses", ["project_id", "revision"], unique=False)
    op.create_table(
        "moves",
        sa.Column("id", RowId, nullable=False),
        sa.Column("match_id", Words, nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("member_id", RowId, nullable=False),
        sa.Column("text_id", RowId, nullable=True),
        sa.Column("duplicate_id", RowId, nullable=True),
        sa.Column("kind", Words, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("answer", sa.LargeBinary(), nullable=True),
        sa.Column("comment", Words, nullable=True),
        sa.Column("live", sa.Boolean(), nullable=False),
        sa.Column("recorded", sa.Boolean(), nullable=False),
        sa.Column("recording_of", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["duplicate_id"], ["duplicates.id"], name="fk_moves_duplicate_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_moves_match_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["member_id"], ["members.id"], name="fk_moves_member_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["text_id"], ["texts.id"], name="fk_moves_text_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_moves"),
        sa.UniqueConstraint("match_id", "round", "seat", name="uq_moves_match_id_round_seat"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_moves_duplicate_id",
        "moves",
        ["duplicate_id"],
        unique=False,
        sqlite_where=sa.text("duplicate_id IS NOT NULL"),
        postgresql_where=sa.text("duplicate_id IS NOT NULL"),
    )
    op.create_index("ix_moves_member_id_id", "moves", ["member_id", "id"], unique=False)
    op.create_index("ix_moves_text_id", "moves", ["text_id"], unique=False)
    op.create_table(
        "seats",
        sa.Column("match_id", Words, nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("member_id", RowId, nullable=False),
        sa.Column("points", sa.Integer(), nullable=True),
        sa.Column("rounds", sa.Integer(), nullable=True),
        sa.Column("ended_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_seats_match_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["member_id"], ["members.id"], name="fk_seats_member_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("match_id", "seat", name="pk_seats"),
    )
    op.create_index(
        "ix_seats_member_id",
        "seats",
        ["member_id"],
        unique=True,
        sqlite_where=sa.text("ended_at IS NULL"),
        postgresql_where=sa.text("ended_at IS NULL"),
    )
    op.create_index("ix_seats_member_id_match_id", "seats", ["member_id", "match_id"], unique=False)
    op.create_table(
        "stale",
        sa.Column("text_id", RowId, nullable=False),
        sa.ForeignKeyConstraint(["text_id"], ["texts.id"], name="fk_stale_text_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("text_id", name="pk_stale"),
    )
    op.create_table(
        "appeals",
        sa.Column("case_id", RowId, nullable=False),
        sa.Column("words", Words, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("answered_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_appeals_case_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("case_id", name="pk_appeals"),
    )
    op.create_table(
        "grades",
        sa.Column("move_id", RowId, nullable=False),
        sa.Column("member_id", RowId, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("digest", sa.BigInteger(), nullable=False),
        sa.Column("hits", sa.Integer(), nullable=False),
        sa.Column("marked", sa.Integer(), nullable=False),
        sa.Column("wanted", sa.Integer(), nullable=False),
        sa.Column("links_right", sa.Integer(), nullable=False),
        sa.Column("links_given", sa.Integer(), nullable=False),
        sa.Column("links_wanted", sa.Integer(), nullable=False),
        sa.Column("votes_right", sa.Integer(), nullable=False),
        sa.Column("votes", sa.Integer(), nullable=False),
        sa.Column("decoys_taken", sa.Integer(), nullable=False),
        sa.Column("decoys", sa.Integer(), nullable=False),
        sa.Column("checks_failed", sa.Integer(), nullable=False),
        sa.Column("checks", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["member_id"], ["members.id"], name="fk_grades_member_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["move_id"], ["moves.id"], name="fk_grades_move_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("move_id", name="pk_grades"),
    )
    op.create_index("ix_grades_member_id", "grades", ["member_id"], unique=False)
    op.create_table(
        "payouts",
        sa.Column("move_id", RowId, nullable=False),
        sa.Column("member_id", RowId, nullable=False),
        sa.Column("points", sa.Integer(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["member_id"], ["members.id"], name="fk_payouts_member_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["move_id"], ["moves.id"], name="fk_payouts_move_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("move_id", name="pk_payouts"),
    )
    op.create_index("ix_payouts_member_id_points", "payouts", ["member_id", "points"], unique=False)
    op.create_index("ix_payouts_revision", "payouts", ["revision"], unique=False)
    op.create_table(
        "reports",
        sa.Column("id", RowId, nullable=False),
        sa.Column("case_id", RowId, nullable=False),
        sa.Column("member_id", RowId, nullable=False),
        sa.Column("about", Words, nullable=False),
        sa.Column("reason", Words, nullable=False),
        sa.Column("quote", Words, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_reports_case_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["member_id"], ["members.id"], name="fk_reports_member_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_reports"),
        sa.UniqueConstraint("case_id", "member_id", "about", name="uq_reports_case_id_member_id_about"),
    )
    op.create_index("ix_reports_member_id", "reports", ["member_id"], unique=False)
    op.create_table(
        "rulings",
        sa.Column("id", RowId, nullable=False),
        sa.Column("case_id", RowId, nullable=False),
        sa.Column("player_id", RowId, nullable=True),
        sa.Column("action", Words, nullable=False),
        sa.Column("reason", Words, nullable=False),
        sa.Column("undo", sa.LargeBinary(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=True),
        sa.Column("undone_by", RowId, nullable=True),
        sa.Column("undone_reason", Words, nullable=True),
        sa.Column("undone_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_rulings_case_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_rulings_player_id", ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["undone_by"], ["players.id"], name="fk_rulings_undone_by", ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id", name="pk_rulings"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_rulings_case_id", "rulings", ["case_id"], unique=False)
    op.execute("INSERT INTO head (id, revision, last_move) VALUES (1, 0, 0)")
