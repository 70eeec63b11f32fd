"""Campaigns, characters, portraits and preferences."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "campaign",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False, unique=True),
        sa.Column("game", sa.String, nullable=False),
        sa.Column("document", sa.String, nullable=False),
    )
    op.create_table(
        "character",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("campaign_id", sa.String, sa.ForeignKey("campaign.id"), nullable=False),
        *(sa.Column(name, sa.String, nullable=False) for name in ("name", "player", "document")),
        sa.UniqueConstraint("campaign_id", "name"),
    )
    op.create_table(
        "portrait",
        sa.Column("id", sa.String, sa.ForeignKey("character.id"), primary_key=True),
        sa.Column("image", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "preference", sa.Column("id", sa.String, primary_key=True), sa.Column("value", sa.String, nullable=False)
    )
