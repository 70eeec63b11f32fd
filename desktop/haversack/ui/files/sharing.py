"""Files into and out of the window."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QWidget

from haversack.exchange import attachments, campaign_file, character_file, files, gear_export
from haversack.exchange.file_shape import game_of
from haversack.exchange.grid import Cell
from haversack.exchange.posts import as_post
from haversack.library import built_in, campaigns, merging, recycle_bin, sharing
from haversack.rules.reports.sheet import character_page
from haversack.rules.values.codec import Json
from haversack.rules.values.errors import Refused, about
from haversack.rules.values.fields import Choice, Text
from haversack.rules.values.names import match, quote, unused
from haversack.ui.files.importer import Importer
from haversack.ui.files.merge_dialog import MergeDialog
from haversack.ui.parts.commands import guarded
from haversack.ui.parts.dialogs import Prompt
from haversack.ui.parts.editors import Editor
from haversack.ui.parts.file_choosers import OpenChooser, SaveChooser, ending_of
from haversack.ui.parts.progress import showing_progress
from haversack.ui.session import Session

_JSON = ["Haversack file (*.json)"]
_SPREADSHEETS = ["CSV (*.csv)", "Excel workbook (*.xlsx)", "Tab-separated text (*.tsv)"]


def save_file(
    parent: QWidget, session: Session, name: str, kinds: list[str], content: Callable[[Path], bytes | str]
) -> None:
    """The first of `kinds` gives the usual ending."""

    def save(path: Path) -> None:
        files.write(path, content(path))
        session.said.emit(f"Saved as {path}")

    Editor.settle_all()
    SaveChooser(parent, f"Export {name}", kinds, save, files.file_name(name, ending_of(kinds[0])))


def save_rows(parent: QWidget, session: Session, name: str, rows: Callable[[], Sequence[Sequence[Cell]]]) -> None:
    save_file(parent, session, name, _SPREADSHEETS, lambda path: gear_export.as_file(rows(), path.suffix))


def copy_text(session: Session, text: str) -> None:
    QGuiApplication.clipboard().setText(text)
    session.said.emit("Copied, ready to paste.")


def export_character(parent: QWidget, session: Session) -> None:
    assert session.campaign
    game = session.campaign.game

    def content(path: Path) -> str:
        return files.json_text(merging.exported(session.library, game, session.require_character()))

    save_file(parent, session, session.require_character().name, _JSON, content)


def export_inventory(parent: QWidget, session: Session) -> None:
    assert session.campaign
    game = session.campaign.game
    save_rows(
        parent,
        session,
        f"{session.require_character().name} gear",
        lambda: gear_export.inventory_rows(game, session.require_character().inventory),
    )


def export_campaign(parent: QWidget, session: Session, whole: bool) -> None:
    Editor.settle_all()
    campaign = session.campaign
    assert campaign

    def content(path: Path) -> str:
        return files.json_text(campaign_file.campaign_data(sharing.exported(session.library, campaign, whole)))

    save_file(parent, session, campaign.name if whole else f"{campaign.name} rules", _JSON, content)


def copy_character(parent: QWidget, session: Session, markdown: bool) -> None:
    Editor.settle_all()
    assert session.campaign
    _, name, game, settings = session.campaign
    copy_text(session, as_post(character_page(game, session.require_character(), settings, name), markdown))


def choose_import(parent: QWidget, session: Session) -> None:
    kinds = [
        "Characters, campaigns and gear lists (*.json *.pdf *.csv *.tsv *.txt *.md *.xlsx *.ods *.eqp)",
        "All files (*)",
    ]
    OpenChooser(parent, "Import", kinds, lambda path: bring_in(parent, session, [str(path)]))


def bring_in(parent: QWidget, session: Session, names: Sequence[str]) -> None:
    """One file after another. A refusal stops the rest, so that it stays in sight."""
    _go_on(parent, (dialog for name in names for dialog in _bring_in(parent, session, Path(name)) if dialog))


def _go_on(parent: QWidget, dialogs: Iterator[QDialog]) -> None:
    with guarded(parent):
        if dialog := next(dialogs, None):
            dialog.finished.connect(lambda: QTimer.singleShot(0, parent, lambda: _go_on(parent, dialogs)))


def _bring_in(parent: QWidget, session: Session, path: Path) -> Iterator[QDialog | None]:
    """Pauses at each dialog that asks the user something."""
    with about(path.name):
        content = files.read_bytes(path)
        if path.suffix.lower() in (".json", ".pdf") or files.is_ours(content) or attachments.is_pdf(content):
            for data in attachments.documents(content, path.suffix):
                yield (_add_campaign if campaign_file.is_campaign(data) else _add_character)(parent, session, data)
        elif session.campaign is None:
            raise Refused("A gear list goes into a campaign's catalog. Create a campaign first.")
        else:
            yield Importer(parent, session, path.name, content)


def _named(parent: QWidget, name: str, taken: Iterable[str], where: str, add: Callable[[str], None]) -> QDialog | None:
    """A clash of names asks, and never overwrites."""
    taken = list(taken)
    if not match(name, taken):
        add(name)
        return None

    def renamed(name: str) -> None:
        if match(name, taken):
            raise Refused(f"{quote(name)} is taken too.")
        add(name)

    words = f"{where} already has {quote(name)}, which stays as it is. What shall the imported one be called?"
    fields = {"name": Text("Name", required=True)}
    return Prompt(parent, "That name is taken", "Import", fields, {"name": unused(name, taken)}, renamed, words)


def _add_campaign(parent: QWidget, session: Session, data: Json) -> QDialog | None:
    with showing_progress(parent, "Reading the campaign…") as progress:
        bundle = sharing.read_bundle(data, progress)

    def add(name: str) -> None:
        with session.changing() as library, showing_progress(parent, "Adding the campaign…") as progress:
            session.open(sharing.add_bundle(library, bundle._replace(name=name), progress).id)

    add_copy = partial(_named, parent, bundle.name, session.library.campaign_names().values(), "The library", add)
    if bundle.characters or not (known := merging.returning_campaign(session.library, bundle)):
        return add_copy()
    campaign = session.campaign if session.campaign in known else known[0]
    return MergeDialog(parent, session, merging.CampaignMerge(session.library, campaign, bundle), add_copy)


def _add_character(parent: QWidget, session: Session, data: Json) -> QDialog | None:
    if binned := next((each for each in recycle_bin.contents(session.library) if each.id == data.get("id")), None):
        return _ask_to_restore(parent, session, data, binned)
    found, here = merging.returning_character(session.library, data, session.campaign), session.campaign
    if found:
        merge = merging.CharacterMerge(
            session.library, next((each for each in found if each.id == session.character_id), found[0]), data
        )
        is_namesake = (
            merge.is_plain
            and found[0].id != data.get("id")
            and here
            and here.game is merge.campaign.game
            and here != merge.campaign
        )
        if not is_namesake:  # of someone in another campaign
            return MergeDialog(parent, session, merge, partial(_add_copy, parent, session, data))
    return _add_copy(parent, session, data)


def _ask_to_restore(parent: QWidget, session: Session, data: Json, binned: recycle_bin.Binned) -> QDialog:
    def go_on(restore: bool) -> None:
        if restore:
            with session.changing() as library:
                recycle_bin.restore(library, binned)
                session.open(binned.id)

        def carry_on() -> None:
            with guarded(parent):
                (_add_character if restore else _add_copy)(parent, session, data)

        QTimer.singleShot(0, parent, carry_on)

    choices = {True: "Restore them, and merge the file", False: "Add the file as a new character"}
    words = f"{binned.name} is in the bin. Restoring them also puts them back in their encounters and fights."
    return Prompt(parent, "They are in the bin", "Import", {"restore": Choice("What to do", choices)}, {}, go_on, words)


def _add_copy(parent: QWidget, session: Session, data: Json) -> QDialog | None:
    game, library = game_of(data), session.library
    known = (
        session.campaign
        if session.campaign and session.campaign.game is game
        else campaigns.find_default(library, game)
    )
    settings = known.settings if known else game.settings_type()
    character = character_file.read_character(
        data, library.catalog(known) if known else built_in.catalog(game, settings), settings
    )

    def add(name: str) -> None:
        with session.changing(), library.action(f"Import {name}"):
            campaign = known or campaigns.default_campaign(library, game)
            session.open(
                merging.import_character(library, campaign, character, character_file.read_lineage(data), name)
            )

    taken = [each.name for each in library.roster(known.id)] if known else []
    return _named(parent, character.name, taken, known.name if known else "", add)
