"""Send to players: the latest log and everyone's sheet, in one folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from haversack.exchange import files
from haversack.exchange.attachments import to_attach
from haversack.exchange.posts import as_post
from haversack.library import merging
from haversack.rules.characters.character import Character
from haversack.rules.reports.sheet import character_page
from haversack.rules.values.amounts import counted
from haversack.rules.values.errors import Refused
from haversack.rules.values.names import listed, unused
from haversack.sheets.layout import lay_out
from haversack.sheets.pdf import as_pdf
from haversack.ui.files.preview import usual_paper
from haversack.ui.parts.dialogs import Prompt
from haversack.ui.parts.editors import Editor
from haversack.ui.parts.file_choosers import FolderChooser
from haversack.ui.parts.progress import showing_progress
from haversack.ui.session import Session


def send_to_players(parent: QWidget, session: Session) -> None:
    Editor.settle_all()
    campaign, library, paper = session.campaign, session.library, usual_paper(session)
    assert campaign
    if not (party := list(library.party(campaign.id).values())):
        raise Refused(f"{campaign.name} has no characters yet.")
    log = session.game_ui(campaign.game).latest_log(library, campaign)

    def sheet_of(character: Character) -> bytes:
        attached = to_attach([merging.exported(library, campaign.game, character, "Sent to the players", always=True)])
        return as_pdf(
            lay_out([character_page(campaign.game, character, campaign.settings, campaign.name)], paper), attached
        )

    contents: dict[str, Callable[[], bytes | str]] = {}
    if log:
        name = files.file_name(f"Log for {log.title}", "")
        contents = {
            f"{name}.pdf": lambda: as_pdf(lay_out([log], paper)),
            f"{name}.txt": lambda: as_post(log, markdown=False),
        }
    for each in party:
        name = unused(files.file_name(each.name, ""), (Path(taken).stem for taken in contents))
        contents[f"{name}.pdf"] = partial(sheet_of, each)

    def write(folder: Path) -> None:
        with showing_progress(parent, "Writing the sheets…") as progress:
            for done, (name, content) in enumerate(contents.items()):
                progress(done, len(contents))
                files.write(folder / name, content())
        session.said.emit(
            f"Wrote {'the log and ' * bool(log)}{counted(len(party), 'sheet')} to {folder}. Players can import them."
        )

    def choose(folder: Path) -> None:
        if there := [name for name in contents if (folder / name).exists()]:
            Prompt(
                parent,
                "Replace the files",
                "Replace",
                {},
                {},
                partial(write, folder),
                f"{folder} already has {listed(there[:8])}.",
            )
        else:
            write(folder)

    FolderChooser(parent, "Send to players: choose a folder", [], choose)
