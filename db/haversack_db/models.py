"""The tables. Rules-level values are JSON documents, so a new game needs no new table."""

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


class Base(DeclarativeBase):
    id: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)


class Documented:
    """A JSON document, and the version of the format that it is written in."""

    document: Mapped[str]
    version: Mapped[int] = mapped_column(server_default="1")


class Deletable:
    """A deleted row stays, in the bin. Its id is then put before its name, so that the name is free for another."""

    deleted: Mapped[str] = mapped_column(server_default="")  # when, or nothing


class Campaign(Documented, Deletable, Base):
    __tablename__ = "campaign"
    name: Mapped[str] = mapped_column(unique=True)
    game: Mapped[str]


class Character(Documented, Deletable, Base):
    __tablename__ = "character"
    __table_args__ = (UniqueConstraint("campaign_id", "name"),)
    campaign_id: Mapped[str] = mapped_column(ForeignKey("campaign.id"))
    name: Mapped[str]
    player: Mapped[str]
    # New at each change of the character, their ledger or their portrait, so a reader can tell cheaply.
    stamp: Mapped[str] = mapped_column(server_default="")


class LedgerPage(Documented, Base):
    """A run of ledger lines. Apart from the character, so that a purchase writes only the last page."""

    __tablename__ = "ledger_page"
    character_id: Mapped[str] = mapped_column(ForeignKey("character.id"), index=True)


class Portrait(Base):
    """Apart from the character, so that a purchase doesn't write the picture again."""

    __tablename__ = "portrait"
    id: Mapped[str] = mapped_column(ForeignKey("character.id"), primary_key=True)
    image: Mapped[bytes]


class Preference(Base):
    __tablename__ = "preference"
    value: Mapped[str]


class CatalogItem(Documented, Base):
    """A campaign's own item, or its version of a built-in one."""

    __tablename__ = "catalog_item"
    campaign_id: Mapped[str] = mapped_column(ForeignKey("campaign.id"), index=True)


class Record(Documented, Base):
    """A campaign's fights, kits, dice rolls and diary."""

    __tablename__ = "record"
    __table_args__ = (Index("ix_record_kind", "campaign_id", "kind", "id"),)
    campaign_id: Mapped[str] = mapped_column(ForeignKey("campaign.id"), index=True)
    kind: Mapped[str]
    name: Mapped[str]


class LogEntry(Documented, Base):
    """A step of a fight, a task roll or a day's log. Apart from its record, so that adding one writes only that."""

    __tablename__ = "log_entry"
    __table_args__ = (Index("ix_log_entry_log", "record_id", "log", "id"),)
    record_id: Mapped[str] = mapped_column(ForeignKey("record.id"))
    log: Mapped[str]
