"""What can be printed, and the choices for a character's sheet."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from haversack.exchange.attachments import to_attach
from haversack.library import merging
from haversack.library.library import Campaign
from haversack.rules.characters.character import Character
from haversack.rules.reports import referee, sheet
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Choice, Field, Flag
from haversack.rules.values.ids import Id
from haversack.ui.files.preview import Order, Preview, preview
from haversack.ui.look.fonts import px
from haversack.ui.parts.editors import Editor, same
from haversack.ui.parts.form import Form
from haversack.ui.parts.layout import Label, column, holding, note
from haversack.ui.parts.ticks import Several, SeveralEditor
from haversack.ui.session import Session

_LAYOUTS = {"full": "Full sheet", "cards": "Cards to cut out", "blank": "Blank form"}
_FLAGS = {
    "fresh": Flag("A fresh start, with no wounds"),
    "fillable": Flag("Fillable, for a tablet"),
    "attach": Flag("Attach the character's file", help="Haversack can then import the PDF."),
}


class SheetChoices(QWidget):
    """They are remembered, apart from the loadout."""

    edited = Signal()

    def __init__(
        self, session: Session, campaign: Campaign, characters: Sequence[Character], loadout: Id | None
    ) -> None:
        super().__init__()
        self.session, self.campaign, self.characters = session, campaign, characters
        self._key = "opponents' sheet" if all(each.opponent for each in characters) else "sheet"
        self._hidden_key, kept = f"left off the sheet for {campaign.game.id}", session.library.preferences()
        layouts = _LAYOUTS if characters[0].id else {"blank": _LAYOUTS["blank"]}
        inventory, fields = characters[0].inventory, dict[str, Field](layout=Choice("Layout", layouts))
        if len(characters) == 1 and len(inventory.loadouts) > 1:
            fields["loadout"] = Choice("Loadout", {each.id: each.name for each in inventory.loadouts})
        self.form, self._caution = Form(fields | _FLAGS), note("warning")
        ticked = kept.get(f"{self._key} options", "attach").split()
        layout = kept.get(f"{self._key} layout", "full" if self._key == "sheet" else "cards")
        self.form.set(
            {
                "layout": layout if characters[0].id else "blank",
                "loadout": loadout or inventory.active_id,
                **{name: name in ticked for name in _FLAGS},
            }
        )
        self._hidden = set(filter(None, kept.get(self._hidden_key, "").splitlines()))
        samples = [sheet.character_page(campaign.game, each, campaign.settings) for each in characters[:8]]
        self.sections = SeveralEditor(Several("Sections", same(sheet.sections(samples)), rows=0))
        self.sections.set([each for each in self.sections.options if each not in self._hidden])
        self._sections = holding(column(Label("Sections", "strong"), (self.sections.widget, 1), spacing=4))
        for each in (self.form, self.sections):
            each.edited.connect(self._remember)
        self.setLayout(column(self.form, self._caution, (self._sections, 100), None))
        self.setFixedWidth(max(px(230), self.minimumSizeHint().width()))

    def _remember(self) -> None:
        values, offered = self.form.values(), set(self.sections.options)
        self._hidden = self._hidden - offered | offered - set(self.sections.ticked)
        kept = {
            f"{self._key} options": " ".join(name for name in _FLAGS if values[name]),
            self._hidden_key: "\n".join(sorted(self._hidden)),
        }
        # Nobody wants a blank form to be what their next Print gives.
        self.session.prefer(
            **kept, **({} if values["layout"] == "blank" else {f"{self._key} layout": values["layout"]})
        )
        self.edited.emit()

    def order(self) -> Order:
        (_, name, game, settings), values, hidden, saved = (
            self.campaign,
            self.form.values(),
            set(self._hidden),
            self.characters,
        )
        self._sections.setHidden(values["layout"] == "cards")
        is_shown = values["layout"] == "full" and "Notes" not in hidden
        leaks = values["attach"] and values["layout"] != "blank" and not is_shown and any(each.notes for each in saved)
        self._caution.say("The attached file still has the notes." if leaks else "")

        def pages() -> list[sheet.Page]:
            if values["layout"] == "blank":
                return [sheet.without(sheet.blank_page(game, settings), hidden)]
            shown = [each.in_loadout(values["loadout"]) if "loadout" in values else each for each in saved]
            shown = [sheet.fresh(game, each) if values["fresh"] else each for each in shown]
            if values["layout"] == "cards":
                return [referee.cards_page(game, shown, settings, f"{name} cards")]
            return [sheet.without(sheet.character_page(game, each, settings, name), hidden) for each in shown]

        attached = saved if values["attach"] and values["layout"] != "blank" else ()
        return Order(
            pages,
            lambda: to_attach(merging.exported(self.session.library, game, each, "Sheet saved") for each in attached),
            values["fillable"],
        )


def sheets_of(
    parent: QWidget, session: Session, characters: Sequence[Character], name: str, loadout: Id | None = None
) -> None:
    assert session.campaign
    choices = SheetChoices(session, session.campaign, characters, loadout)
    choices.edited.connect(Preview(parent, session, name, choices.order, choices).redo)


def character_sheet(parent: QWidget, session: Session, loadout: Id | None = None) -> None:
    Editor.settle_all()
    character = session.require_character()
    sheets_of(parent, session, [character], character.name, loadout)


def _party(session: Session) -> tuple[Campaign, list[Character]]:
    Editor.settle_all()
    assert session.campaign
    characters = list(session.library.party(session.campaign.id).values())
    if not characters:
        raise Refused(f"{session.campaign.name} has no characters yet.")
    return session.campaign, characters


def all_sheets(parent: QWidget, session: Session) -> None:
    campaign, characters = _party(session)
    sheets_of(parent, session, characters, campaign.name)


def party_sheet(parent: QWidget, session: Session) -> None:
    (_, name, game, settings), characters = _party(session)
    preview(parent, session, f"{name} party", lambda: referee.party_page(game, characters, settings, name))


def rules_reference(parent: QWidget, session: Session) -> None:
    Editor.settle_all()
    assert session.campaign
    _, name, game, settings = session.campaign
    preview(parent, session, f"{name} rules", lambda: referee.reference_page(game, settings, name))


def blank_form(parent: QWidget, session: Session) -> None:
    assert session.campaign
    _, _, game, settings = session.campaign
    sheets_of(parent, session, [game.new_character("Nobody", settings)], f"{game.title} blank sheet")
