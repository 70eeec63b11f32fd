"""A campaign's own catalog items, and its fights, kits, rolls and diary."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for table, columns in (("catalog_item", ("document",)), ("record", ("kind", "name", "document"))):
        op.create_table(
            table,
            sa.Column("id", sa.String, primary_key=True),
            sa.Column("campaign_id", sa.String, sa.ForeignKey("campaign.id"), nullable=False, index=True),
            *(sa.Column(name, sa.String, nullable=False) for name in columns),
        )
