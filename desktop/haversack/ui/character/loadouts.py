"""The Loadouts tab."""

from collections.abc import Callable

from haversack.library import catalogs
from haversack.library.built_in import KitOnOffer
from haversack.rules.characters import trade
from haversack.rules.characters.character import Character
from haversack.rules.gear import kits, loadouts
from haversack.rules.gear.inventory import Loadout, Use
from haversack.rules.reports import sheet
from haversack.rules.values.amounts import counted, money
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Choice, Text
from haversack.rules.values.ids import Id
from haversack.rules.values.names import listed, unused
from haversack.rules.values.working import Step, total
from haversack.ui.character.gear_tree import GearTree
from haversack.ui.character.shop import Shop
from haversack.ui.parts.commands import Button, Command, button, menu_button
from haversack.ui.parts.dialogs import Dialog, Prompt
from haversack.ui.parts.figures import Tiles
from haversack.ui.parts.layout import Label, Line, card, column, evenly, note, row
from haversack.ui.parts.row_contents import Col, Look
from haversack.ui.parts.rows import Rows
from haversack.ui.session import Session
from haversack.ui.view import CharacterView


class Loadouts(CharacterView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rows = Rows[Loadout](
            "Loadouts", [Col("Loadout", lambda each: each.name)], lambda each: each.id, self._look
        )
        self.rows.horizontalHeader().hide()
        self.rows.chosen.connect(self._show)
        self.activate = Command(self, "Make active", self._activate, hint="The load, odds and sheet use the active one")
        self.rows.opened.connect(self.activate.trigger)
        self.delete = Command(self, "Delete the loadout", self._delete)
        more = [
            Command(self, "Copy the loadout…", lambda: self._new(self.loadout)),
            Command(self, "Rename the loadout…", self._rename),
            self.delete,
            None,
            Command(self, "Save as a kit…", self._save_kit, hint="For other characters of this campaign"),
            Command(self, "New from a kit…", lambda: self._with_kit("Use", self._use_kit)),
            Command(self, "Delete a kit…", lambda: self._with_kit("Delete", self._delete_kit, saved_only=True)),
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
        self.title, self.figures, self.shopping = Line("", "heading"), Tiles(3), Tiles(2)
        self.problems = note("problem")
        left = column(
            row(Label("Loadouts", "heading"), None, button(self, "Compare…", self._compare)),
            (self.rows, 1),
            row(button(self, "New…", self._new), Button(self.activate), menu_button("More", more), spacing=4),
            self.figures,
            self.problems,
            card("Shopping list", self.shopping, Button(self.buy, "primary")),
            spacing=6,
        )
        moves = self.tree.move_buttons()
        adding = row((button(self, "Add from the shop…", self._shop), 1), (Button(self.drop), 1), spacing=4)
        self.setLayout(evenly(left, column(self.title, (self.tree, 1), moves, adding, spacing=6), shares=(2, 3)))

    def _look(self, loadout: Loadout) -> Look:
        active = loadout.id == self.character.inventory.active_id
        words = ["active"] if active else []
        if loadout.wanted:
            words.append(f"{len(loadout.wanted)} to buy")
        return Look(bold=active, aside=", ".join(words))

    @property
    def loadout(self) -> Loadout:
        """The selected one, as it was last shown."""
        return self.rows.current or self.character.inventory.active

    def refresh(self) -> None:
        self.rows.show_items(self.character.inventory.loadouts)
        self.rows.select(self.loadout.id)
        self._show()

    def _show(self) -> None:
        character, loadout = self.character, self.loadout
        ready = character.in_loadout(loadout.id)
        load, cost = self.game.load(ready, self.settings), loadouts.shopping_total(loadout)
        left = total("Left afterwards", (Step("Money", character.money), Step("To buy", -cost.value)), money)
        self.title.setText(f"Gear in {loadout.name}")
        self.tree.show_gear(ready.inventory, load.problems, {stack.id for stack in loadout.wanted})
        self.tree.follow_choice()
        self.figures.show_figures((load.cost, load.weight, *load.figures))
        self.problems.say("\n".join(f"⚠ {each.sentence}" for each in load.problems if not each.stacks))
        self.shopping.show_figures((cost._replace(label=f"{counted(len(loadout.wanted), 'item')} to buy"), left))
        short = f"{character.name} is {money(-left.value)} short." if left.value < 0 else ""
        self.buy.unless(short if loadout.wanted else "Everything in this loadout is owned already.")
        self.activate.unless("It is active already." if loadout.id == character.inventory.active_id else "")
        self.delete.unless("A character needs at least one loadout." if len(self.rows.items) == 1 else "")
        self._follow()

    def _follow(self) -> None:
        wanted = self.tree.gear and self.tree.gear.id in self.tree.wanted
        self.drop.unless(
            "" if wanted else "Select something that is still to buy. To leave owned gear behind, store it."
        )

    def _put(self, stack_id: Id, use: Use) -> None:
        loadout = self.loadout
        self.rearrange(f"Arrange {loadout.name}", lambda inventory: loadouts.put(inventory, loadout.id, stack_id, use))

    def _pack(self, stack_id: Id, holder_id: Id) -> None:
        loadout = self.loadout
        self.rearrange(
            f"Arrange {loadout.name}", lambda inventory: loadouts.pack(inventory, loadout.id, stack_id, holder_id)
        )

    def _unwant(self) -> None:
        stack, loadout = self.tree.require_gear(), self.loadout
        self.rearrange(
            f"Take {stack.name} off the list", lambda inventory: loadouts.unwant(inventory, loadout.id, stack.id)
        )

    def _activate(self) -> None:
        loadout = self.loadout
        self.rearrange(f"Make {loadout.name} active", lambda inventory: loadouts.activate(inventory, loadout.id))

    def _delete(self) -> None:
        loadout = self.loadout
        self.rearrange(f"Delete the loadout {loadout.name}", lambda inventory: loadouts.delete(inventory, loadout.id))

    def _buy(self) -> None:
        seen = self.loadout

        def buy(character: Character) -> Character:
            now = character.inventory.loadout(seen.id)
            if now.wanted != seen.wanted:
                raise Refused(f"Another window has changed the list. It now costs {loadouts.shopping_total(now).text}.")
            return trade.buy_all(character, seen.id)

        self.edit(f"Buy everything for {seen.name}", buy)

    def _ask_name(self, title: str, verb: str, start: str, work: Callable[[str], None]) -> None:
        Prompt(self, title, verb, {"name": Text("Name", required=True)}, {"name": start}, work)

    def _select_newest(self) -> None:
        self.rows.select(self.character.inventory.loadouts[-1].id)

    def _new(self, original: Loadout | None = None) -> None:
        def create(name: str) -> None:
            copy_of = original.id if original else None
            self.rearrange(f"Create the loadout {name}", lambda inventory: loadouts.create(inventory, name, copy_of))
            self._select_newest()

        start = unused(original.name, (each.name for each in self.rows.items)) if original else ""
        self._ask_name("New loadout", "Create", start, create)

    def _rename(self) -> None:
        loadout = self.loadout

        def rename(name: str) -> None:
            self.rearrange(f"Rename {loadout.name}", lambda inventory: loadouts.rename(inventory, loadout.id, name))

        self._ask_name("Rename loadout", "Rename", loadout.name, rename)

    def _save_kit(self) -> None:
        loadout = self.loadout

        def save(name: str) -> None:
            with self.session.changing() as library:
                kit = kits.from_loadout(library.character(self.character_id).inventory, loadout.id, name)
                catalogs.save_kit(library, self.campaign, kit)

        self._ask_name("Save as a kit", "Save", loadout.name, save)

    def _with_kit(self, verb: str, work: Callable[[KitOnOffer], None], saved_only: bool = False) -> None:
        offered = catalogs.kits_on_offer(self.session.library, self.campaign)
        offered = [each for each in offered if each.record_id or not saved_only]
        if not offered:
            raise Refused(f"{self.campaign.name} has no saved kits. Make one with “Save as a kit”.")
        fields = {"place": Choice("Kit", {place: each.kit.name for place, each in enumerate(offered)})}

        def contents(place: int) -> str:
            words = ", ".join(stack.label for stack in offered[place].kit.stacks)[:600]
            if unsold := offered[place].unsold:
                words += f". Left out, as above the campaign's tech level: {listed(unsold)}."
            return words

        Prompt(self, f"{verb} a kit", verb, fields, {}, lambda place: work(offered[place]), outcome=contents)

    def _use_kit(self, chosen: KitOnOffer) -> None:
        self.rearrange(f"Take up the kit {chosen.kit.name}", lambda inventory: kits.take_up(inventory, chosen.kit))
        self._select_newest()

    def _delete_kit(self, chosen: KitOnOffer) -> None:
        with self.session.changing() as library:
            library.delete_record(chosen.record_id, f"Delete the kit {chosen.kit.name}")

    def _shop(self) -> None:
        dialog, added = Dialog(self, f"Add to {self.loadout.name}", (720, 660)), Line("", "muted")
        self.session.said.connect(added.setText)
        dialog.lay_out((Shop(self.session, self.loadout.id), 1), buttons=((added, 1),))
        dialog.open()

    def _print(self, page: sheet.Page) -> None:
        from haversack.ui.files.printing import Preview

        Preview(self, self.session, page.title, lambda: [page])

    def _sheet(self) -> None:
        ready = self.character.in_loadout(self.loadout.id)
        self._print(sheet.character_page(self.game, ready, self.settings, self.campaign.name))

    def _packing_list(self) -> None:
        self._print(sheet.packing_list(self.game, self.character, self.loadout.id, self.settings))

    def _compare(self) -> None:
        from haversack.ui.fighting.compare import compare_loadouts

        compare_loadouts(self, self.session)
