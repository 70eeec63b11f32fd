"""The Gear tab: the shop beside what is owned."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from haversack.library import campaigns
from haversack.rules.characters.character import Gear
from haversack.rules.gear import ammunition, inventory
from haversack.rules.gear.catalog import outdated
from haversack.rules.interface.validation import checked_gear
from haversack.rules.values.amounts import money
from haversack.rules.values.fields import Choice, Field, Number, Whole, fields_of, rebased
from haversack.rules.values.names import counted, sentence
from haversack.ui.character.gear_tree import GearTree
from haversack.ui.character.shop import Shop
from haversack.ui.parts.commands import Button, Command, menu_button
from haversack.ui.parts.dialogs import Prompt
from haversack.ui.parts.editors import same
from haversack.ui.parts.layout import Label, column, evenly, holding, note, row
from haversack.ui.session import Session
from haversack.ui.view import CharacterView


class Inventory(CharacterView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tree = tree = GearTree("Inventory", self.game, self._put, self._pack)
        tree.empty = "Nothing is owned yet. Choose something in the shop, and buy it."
        self.sell = Command(tree, "Sell…", self._sell)
        self.give = Command(tree, "Give…", self._give)
        self.reload = Command(tree, "Reload", self._reload, "R")
        self.split = Command(tree, "Split the stack…", self._split)
        self.details = Command(tree, "Details…", self._details, hint="Brand, shots fired, wear and repairs")
        self.figures = Command(tree, "Change its figures…", self._figures, hint="For this character's item alone")
        self.discard = Command(tree, "Discard…", self._discard, QKeySequence.StandardKey.Delete)
        self.review = Command(self, "Review…", self._review, hint="Compare owned gear with the catalog")
        more = (self.split, self.details, self.figures, None, self.discard)
        tree.offer((*tree.moves.values(), tree.packing, None, self.sell, self.give, self.reload, *more))
        tree.chosen.connect(self._follow)
        tree.opened.connect(self.details.trigger)
        self.about, self.news = note(), Label("", "mark", wrap=True)
        self.notice = holding(row((self.news, 1), Button(self.review)))
        moves = row(*((Button(each), 1) for each in (*tree.moves.values(), tree.packing)), spacing=4)
        trade = row(
            *((Button(each), 1) for each in (self.sell, self.give, self.reload)),
            (menu_button("More", more), 1),
            spacing=4,
        )
        self.setLayout(column(self.notice, (tree, 1), self.about, moves, trade, spacing=6))

    def refresh(self) -> None:
        self.tree.show_gear(self.character, self.session.load.problems)
        stale = len(outdated(self.character, self.catalog))
        self.news.setText(f"The catalog has other figures for {counted(stale, 'item')}.")
        self.notice.setVisible(bool(stale))
        self.review.unless("" if stale else "All owned gear has the catalog's figures.")
        self._follow()

    def _takers(self) -> dict[str, str]:
        names = {each.id: each.name for each in self.session.campaigns if each.game is self.game}
        others = (each for each in self.session.roster if each.campaign_id in names and each.id != self.character_id)
        return {
            each.id: each.name if each.campaign_id == self._campaign.id else f"{each.name} ({names[each.campaign_id]})"
            for each in sorted(others, key=lambda each: each.campaign_id != self._campaign.id)
        }

    def _follow(self) -> None:
        gear = self.tree.gear
        nothing = "" if gear else "Select something in the list first."
        for command in (self.sell, self.details, self.figures, self.discard):
            command.unless(nothing)
        self.give.unless(
            nothing or ("" if self._takers() else "There is no other character of this game to give it to.")
        )
        self.split.unless(nothing or ("There is only one." if gear.quantity == 1 else ""))
        if gear and not gear.item.shots:
            self.reload.unless("It takes no ammunition.")
        else:
            self.reload.unless(nothing or ("" if gear.spent else "It is full."))
        words = [self.game.describe(gear.item, self.settings), ", ".join(self.tree.details(gear))] if gear else []
        self.about.say(" ".join(f"{sentence(each)}." for each in words if each))

    def _put(self, gear_id: int, use: str) -> None:
        label = f"{self.tree.moves[use].text()} {self.character.owned(gear_id).name}"
        self.edit(label, lambda character: inventory.put(character, gear_id, use))

    def _pack(self, gear_id: int, holder_id: int) -> None:
        label = f"Put {self.character.owned(gear_id).name} in {self.character.owned(holder_id).name}"
        self.edit(label, lambda character: inventory.pack(character, gear_id, holder_id))

    def _reload(self) -> None:
        gear = self.tree.gear
        kinds = ammunition.kinds_for(self.character, gear)

        def reload(kind: str = "") -> None:
            self.edit(f"Reload {gear.name}", lambda each: ammunition.reload(each, each.still_owned(gear).id, kind))

        if len(kinds) > 1:
            Prompt(self, f"Reload {gear.name}", "Reload", {"kind": Choice("With", same(kinds))}, {}, reload)
        else:
            reload()

    def _ask(
        self,
        verb: str,
        work: Callable[..., object],
        fields: dict[str, Field] | None = None,
        start: dict[str, Any] | None = None,
        outcome: Callable[..., str] | None = None,
    ) -> None:
        """About some of the selected stack."""
        gear = self.tree.gear
        fields = {"quantity": Whole("Quantity", 1, gear.quantity, f"of {gear.quantity:,}"), **(fields or {})}
        start = {"quantity": gear.quantity, **(start or {})}

        def checked_first(**values: Any) -> None:
            with self.session.changing() as library, library.action(f"{verb} {gear.name}"):
                library.character(self.character_id).still_owned(gear)
                work(**values)

        words = inventory.described(gear, self.game.unit)
        Prompt(self, f"{verb} {gear.name}", verb, fields, start, checked_first, words, outcome)

    def _sell(self) -> None:
        gear, unit = self.tree.gear, self.game.unit

        def sell(quantity: int, rate: Fraction) -> None:
            self.edit(f"Sell {gear.name}", lambda character: inventory.sell(character, gear.id, quantity, rate, unit))

        def outcome(quantity: int, rate: Fraction) -> str:
            brings = inventory.sale_value(gear, quantity, rate)
            return f"It brings {money(brings)}. New, it costs {money(gear.unit_cost * quantity)}."

        self._ask("Sell", sell, {"rate": Number("Rate", 0, 1000, "%")}, {"rate": self.settings.sell_rate}, outcome)

    def _give(self) -> None:
        gear = self.tree.gear

        def give(quantity: int, taker: str) -> None:
            with self.session.changing() as library:
                campaigns.give(library, self.character_id, taker, gear.id, quantity)

        self._ask("Give", give, {"taker": Choice("To", self._takers())})

    def _discard(self) -> None:
        gear, unit = self.tree.gear, self.game.unit

        def discard(quantity: int) -> None:
            self.edit(f"Discard {gear.name}", lambda character: inventory.discard(character, gear.id, quantity, unit))

        self._ask("Discard", discard)

    def _split(self) -> None:
        gear = self.tree.gear

        def split(quantity: int) -> None:
            self.edit(f"Split {gear.name}", lambda character: inventory.split(character, gear.id, quantity))

        self._ask("Split", split, start={"quantity": gear.quantity // 2})

    def _refigure(self, gear: Gear[Any], **changes: Any) -> None:
        def change(character: Any) -> Any:
            now = character.still_owned(gear)
            edited = {name: value for name, value in changes.items() if value != getattr(gear, name)}
            if "item" in edited:
                edited["item"] = rebased(gear.item, edited["item"], now.item)
            character = inventory.refigure(character, gear.id, **edited)
            checked_gear(self.game, character.owned(gear.id))
            return character

        self.edit(f"Change {gear.name}", change)

    def _details(self) -> None:
        gear, own = self.tree.gear, fields_of(Gear)
        names = ["quantity", "brand", "material"]
        if gear.item.shots:
            names.append("spent")
        if self.game.wears(gear.item):
            names.append("wear")
        fields = {name: own[name] for name in (*names, "broken")}
        start = {name: getattr(gear, name) for name in fields}
        words = "A correction: no money changes hands."
        Prompt(self, gear.name, "Change", fields, start, lambda **values: self._refigure(gear, **values), words)

    def _figures(self) -> None:
        from haversack.ui.items.item_editor import ItemEditor

        gear = self.tree.gear
        ItemEditor(
            self, self.campaign, gear.item, lambda item: self._refigure(gear, item=item), f"This {gear.name} alone"
        )

    def _review(self) -> None:
        from haversack.ui.character.review import Review

        Review(self)


class GearTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.shop, self.inventory = Shop(session), Inventory(session)
        shop = column(Label("Shop", "heading"), self.shop, spacing=4)
        self.setLayout(evenly(shop, column(Label("Owned", "heading"), self.inventory, spacing=4)))
