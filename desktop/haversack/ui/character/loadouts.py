"""The Loadouts tab."""

from collections.abc import Callable
from typing import Any

from haversack.library import catalogs
from haversack.rules.gear import loadouts
from haversack.rules.reports import sheet
from haversack.rules.values.amounts import money
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Choice, Text
from haversack.rules.values.names import counted, unused
from haversack.rules.values.working import Step, total
from haversack.ui.character.gear_tree import GearTree
from haversack.ui.character.shop import Shop
from haversack.ui.parts.commands import Button, Command, button, menu_button
from haversack.ui.parts.dialogs import Dialog, Prompt
from haversack.ui.parts.figures import Tiles
from haversack.ui.parts.layout import Label, Line, card, column, evenly, note, row
from haversack.ui.parts.rows import Col, Look, Rows
from haversack.ui.session import Session
from haversack.ui.view import CharacterView


class Loadouts(CharacterView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rows = Rows("Loadouts", [Col("Loadout", lambda each: each.name)], lambda each: each.name, self._look)
        self.rows.horizontalHeader().hide()
        self.rows.chosen.connect(self._show)
        self.activate = Command(self, "Make active", self._activate, hint="The load, odds and sheet use the active one")
        self.rows.opened.connect(self.activate.trigger)
        self.delete = Command(self, "Delete the loadout", self._delete)
        more = [
            Command(self, "Copy the loadout…", lambda: self._new(self.name)),
            Command(self, "Rename the loadout…", self._rename),
            self.delete,
            None,
            Command(self, "Save as a kit…", self._save_kit, hint="For other characters of this campaign"),
            Command(self, "New from a kit…", lambda: self._with_kit("Use", self._use_kit)),
            Command(self, "Delete a kit…", lambda: self._with_kit("Delete", self._delete_kit)),
            None,
            Command(self, "Sheet with this loadout…", self._sheet),
            Command(self, "Packing list…", self._packing_list),
        ]
        self.rows.offer([self.activate, *more])
        self.tree = GearTree("Gear in this loadout", self.game, self._put, self._pack)
        self.tree.empty = "Nothing is owned yet. Add things from the shop; they needn't be bought until later."
        self.tree.chosen.connect(self._follow)
        self.drop = Command(self.tree, "Take off the list", self._unwant, "Del")
        self.tree.offer((*self.tree.moves.values(), self.tree.packing, self.drop))
        self.buy = Command(self, "Buy it all", self._buy)
        self.title, self.figures, self.shopping = Line("", "heading"), Tiles(2), Tiles(2)
        self.problems = note("problem")
        left = column(
            Label("Loadouts", "heading"),
            (self.rows, 1),
            row(button(self, "New…", self._new), Button(self.activate), menu_button("More", more), spacing=4),
            button(self, "Compare…", self._compare),
            self.figures,
            self.problems,
            card("Shopping list", self.shopping, Button(self.buy, "primary")),
            spacing=6,
        )
        moves = row(*((Button(each), 1) for each in (*self.tree.moves.values(), self.tree.packing)), spacing=4)
        adding = row((button(self, "Add from the shop…", self._shop), 1), (Button(self.drop), 1), spacing=4)
        self.setLayout(evenly(left, column(self.title, (self.tree, 1), moves, adding, spacing=6), shares=(2, 3)))

    def _look(self, loadout: Any) -> Look:
        active = loadout.name == self.character.active_loadout
        words = ["active"] if active else []
        if loadout.wanted:
            words.append(f"{len(loadout.wanted)} to buy")
        return Look(bold=active, aside=", ".join(words))

    @property
    def name(self) -> str:
        return str(self.rows.current.name if self.rows.current else self.character.active_loadout)

    def refresh(self) -> None:
        self.rows.show_items(self.character.loadouts)
        self.rows.select(self.name)
        self._show()

    def _show(self) -> None:
        character, name = self.character, self.name
        ready, wanted = loadouts.as_equipped(character, name), loadouts.named(character, name).wanted
        load, cost = self.game.load(ready, self.settings), loadouts.shopping_total(character, name)
        left = total("Left afterwards", (Step("Money", character.money), Step("To buy", -cost.value)), money)
        self.title.setText(f"Gear in {name}")
        self.tree.show_gear(ready, load.problems, {gear.id for gear in wanted})
        self.figures.show_figures((load.cost, load.weight, *load.figures))
        self.problems.say("\n".join(f"⚠ {each.sentence}" for each in load.problems if not each.gear))
        self.shopping.show_figures((cost._replace(label=f"{counted(len(wanted), 'item')} to buy"), left))
        short = f"{character.name} is {money(-left.value)} short." if left.value < 0 else ""
        self.buy.unless(short if wanted else "Everything in this loadout is owned already.")
        self.activate.unless("It is active already." if name == character.active_loadout else "")
        self.delete.unless("A character needs at least one loadout." if len(character.loadouts) == 1 else "")
        self._follow()

    def _follow(self) -> None:
        wanted = self.tree.gear and self.tree.gear.id in self.tree.wanted
        self.drop.unless(
            "" if wanted else "Select something that is still to buy. To leave owned gear behind, store it."
        )

    def _change(self, label: str, change: Callable[..., Any], *more: Any) -> None:
        name = self.name
        self.edit(label, lambda character: change(character, name, *more))

    def _put(self, gear_id: int, use: str) -> None:
        self._change(f"Arrange {self.name}", loadouts.place, gear_id, use)

    def _pack(self, gear_id: int, holder_id: int) -> None:
        self._change(f"Arrange {self.name}", loadouts.pack, gear_id, holder_id)

    def _unwant(self) -> None:
        self._change(f"Take {self.tree.gear.name} off the list", loadouts.unwant, self.tree.gear.id)

    def _activate(self) -> None:
        self._change(f"Make {self.name} active", loadouts.activate)

    def _delete(self) -> None:
        self._change(f"Delete the loadout {self.name}", loadouts.delete)

    def _buy(self) -> None:
        self._change(f"Buy everything for {self.name}", loadouts.buy_all, self.game.unit)

    def _ask_name(self, title: str, verb: str, start: str, work: Callable[[str], None]) -> None:
        Prompt(self, title, verb, {"name": Text("Name", required=True)}, {"name": start}, work)

    def _new(self, copy_of: str | None = None) -> None:
        def create(name: str) -> None:
            self.edit(f"Create the loadout {name}", lambda character: loadouts.create(character, name, copy_of))
            self.rows.select(name)

        start = unused(copy_of, (each.name for each in self.character.loadouts)) if copy_of else ""
        self._ask_name("New loadout", "Create", start, create)

    def _rename(self) -> None:
        def rename(name: str) -> None:
            self._change(f"Rename {self.name}", loadouts.rename, name)
            self.rows.select(name)

        self._ask_name("Rename loadout", "Rename", self.name, rename)

    def _save_kit(self) -> None:
        def save(name: str) -> None:
            with self.session.changing() as library:
                catalogs.save_kit(library, self.campaign, loadouts.as_kit(self.character, self.name, name))

        self._ask_name("Save as a kit", "Save", self.name, save)

    def _with_kit(self, verb: str, work: Callable[[str | None, Any], None]) -> None:
        kits = [each for each in catalogs.kits(self.session.library, self.campaign) if verb == "Use" or each[0]]
        if not kits:
            raise Refused(f"{self.campaign.name} has no saved kits. Make one with “Save as a kit”.")
        fields = {"kit": Choice("Kit", {place: kit.name for place, (_, kit) in enumerate(kits)})}

        def contents(kit: int) -> str:
            return ", ".join(gear.label for gear in kits[kit][1].gear)[:600]

        Prompt(self, f"{verb} a kit", verb, fields, {}, lambda kit: work(*kits[kit]), outcome=contents)

    def _use_kit(self, record_id: str | None, kit: Any) -> None:
        self.edit(f"Take up the kit {kit.name}", lambda character: loadouts.from_kit(character, kit)[0])
        self.rows.select(self.character.loadouts[-1].name)

    def _delete_kit(self, record_id: str | None, kit: Any) -> None:
        with self.session.changing() as library:
            library.delete_record(record_id or "", f"Delete the kit {kit.name}")

    def _shop(self) -> None:
        dialog, added = Dialog(self, f"Add to {self.name}", (560, 660)), Line("", "muted")
        self.session.said.connect(added.setText)
        dialog.lay_out((Shop(self.session, self.name), 1), buttons=((added, 1),))
        dialog.open()

    def _print(self, page: sheet.Page) -> None:
        from haversack.ui.files.printing import Preview

        Preview(self, self.session, page.title, lambda: [page])

    def _sheet(self) -> None:
        ready = loadouts.as_equipped(self.character, self.name)
        self._print(sheet.character_page(self.game, ready, self.settings, self.campaign.name))

    def _packing_list(self) -> None:
        self._print(sheet.packing_list(self.game, self.character, self.name, self.settings))

    def _compare(self) -> None:
        from haversack.ui.fighting.compare import compare_loadouts

        compare_loadouts(self, self.session)
