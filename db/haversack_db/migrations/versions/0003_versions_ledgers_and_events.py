"""A version on every document, ledgers and logs in rows of their own, a bin, opponents, and history.

The documents themselves are upgraded by the library, in the same transaction.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _version() -> sa.Column[int]:
    return sa.Column("version", sa.Integer, nullable=False, server_default="1")


def upgrade() -> None:
    for table in ("campaign", "character", "catalog_item", "record"):
        op.add_column(table, _version())
    for table in ("campaign", "character"):
        op.add_column(table, sa.Column("deleted", sa.String, nullable=False, server_default=""))
    for column in ("stamp", "opponent"):
        op.add_column("character", sa.Column(column, sa.String, nullable=False, server_default=""))
    op.create_table(
        "ledger_page",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("character_id", sa.String, sa.ForeignKey("character.id"), nullable=False, index=True),
        sa.Column("document", sa.String, nullable=False),
        _version(),
    )
    op.create_table(
        "log_entry",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("record_id", sa.String, sa.ForeignKey("record.id"), nullable=False),
        sa.Column("log", sa.String, nullable=False),
        sa.Column("document", sa.String, nullable=False),
        _version(),
    )
    op.create_index("ix_log_entry_log", "log_entry", ["record_id", "log", "id"])
    op.create_index("ix_record_kind", "record", ["campaign_id", "kind", "id"])

    op.create_table(
        "version",
        sa.Column("id", sa.String, primary_key=True),
        *(sa.Column(name, sa.String, nullable=False) for name in ("owner", "node", "document")),
        _version(),
    )
    op.create_index("ix_version_owner", "version", ["owner", "id"])
    op.create_index("ix_version_node", "version", ["node"])
    op.create_table(
        "last_merge", sa.Column("id", sa.String, primary_key=True), sa.Column("node", sa.String, nullable=False)
    )
