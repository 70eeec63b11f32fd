"""The Gear tab: the shop beside what is owned."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

from msgspec.structs import replace
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QWidget

from haversack.library import campaigns
from haversack.library.library import Listing
from haversack.rules.characters import trade, workshop
from haversack.rules.gear import arranging, loadouts
from haversack.rules.gear.catalog import outdated
from haversack.rules.gear.inventory import Inventory, Use
from haversack.rules.gear.stack import Stack
from haversack.rules.values.amounts import counted, money, number
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Choice, Field, Number, Whole, fields_of, rebased
from haversack.rules.values.ids import Id
from haversack.rules.values.names import sentence
from haversack.ui.character.gear_tree import NOTHING_SELECTED, GearTree
from haversack.ui.character.shop import Shop
from haversack.ui.character.weapons import reload_gun
from haversack.ui.character.workshop import ask_refit, ask_repair
from haversack.ui.look.fonts import px
from haversack.ui.parts.commands import Button, Command, menu_button
from haversack.ui.parts.dialogs import Prompt
from haversack.ui.parts.editors import Combo
from haversack.ui.parts.figures import Value
from haversack.ui.parts.layout import Label, Line, column, evenly, framed, holding, padded, row
from haversack.ui.session import Session
from haversack.ui.view import CharacterView


class OwnedGear(CharacterView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tree = tree = GearTree("Inventory", self.game, self._put, self._pack)
        tree.empty = "Nothing is owned yet. Choose something in the shop, and buy it."
        self.sell = Command(tree, "Sell…", self._sell)
        self.give = Command(tree, "Give…", self._give)
        self.reload = Command(tree, "Reload", self._reload, "R")
        self.split = Command(tree, "Split the stack…", self._split)
        self.details = Command(tree, "Details…", self._details, hint="Correct its brand, shots fired or wear")
        self.figures = Command(tree, "Change its figures…", self._figures, hint="For this character's item alone")
        self.discard = Command(tree, "Discard…", self._discard, QKeySequence.StandardKey.Delete)
        self.review = Command(self, "Review…", self._review, hint="Compare owned gear with the catalog")
        self.repair = Command(tree, "Repair…", lambda: ask_repair(self, tree.require_gear().id))
        self.refit = Command(
            tree, "Refit…", lambda: ask_refit(self, tree.require_gear().id), hint="To another tech level or weight"
        )
        more = (self.repair, self.refit, None, self.split, self.details, self.figures, None, self.discard)
        tree.offer((*tree.moves.values(), tree.packing, None, self.sell, self.give, self.reload, *more))
        tree.chosen.connect(self._follow)
        session.settled.connect(self._refresh_surroundings)
        tree.opened.connect(self.details.trigger)
        self.about, self.news = Line("", "caption"), Label("", "warning", wrap=True)
        self.notice = holding(row((self.news, 1), Button(self.review)))
        moves = tree.move_buttons()
        trade = row(
            *((Button(each), 1) for each in (self.sell, self.give, self.reload)),
            (menu_button("More", more), 1),
            spacing=4,
        )
        tree.setObjectName("flush")
        self.worth, self.loadout = Value(), Combo[Id]("Active loadout", letters=9)
        self.loadout.activated.connect(Command(self.loadout, "", self._activate).trigger)
        top = row(Label("Inventory", "heading"), None, self.worth, self.loadout)
        top.addStrut(px(28))
        self._buttons = holding(column(moves, trade, spacing=4))
        self._known = set(self.character.inventory.by_id)
        below = padded(column(self.about, self._buttons, spacing=4), 8, 6)
        self.setLayout(
            column(framed("card", column(padded(column(top, self.notice), 10, 7), (tree, 1), below, spacing=0)))
        )

    def _activate(self) -> None:
        chosen = self.character.inventory.loadout(self.loadout.require())
        self.rearrange(f"Make {chosen.name} active", lambda inventory: loadouts.activate(inventory, chosen.id))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh_surroundings()

    def refresh(self) -> None:
        self.tree.show_gear(self.character.inventory, self.session.load.problems)

    def _refresh_surroundings(self) -> None:
        """They follow a moment after the list itself."""
        if not self.isVisible() or self.session.character_id != self.character_id:
            return
        self.tree.follow_choice()
        inventory, cost = self.character.inventory, self.session.load.cost
        if new := inventory.by_id.keys() - self._known:
            self.tree.scroll_to(min(new))
        self._known = set(inventory.by_id)
        self.worth.show_figure(cost._replace(words=f"{cost.text} carried"))
        self.loadout.offer({each.id: each.name for each in inventory.loadouts})
        self.loadout.choose(inventory.active_id)
        self.loadout.setVisible(len(inventory.loadouts) > 1)
        stale = len(outdated(self.character.inventory, self.catalog))
        self.news.setText(f"The catalog has other figures for {counted(stale, 'item')}.")
        self.notice.setVisible(bool(stale))
        self.review.unless("" if stale else "All owned gear has the catalog's figures.")
        self._follow()

    def _takers(self) -> Iterator[Listing]:
        campaigns = {each.id for each in self.session.campaigns if each.game is self.game}
        return (each for each in self.session.roster if each.campaign_id in campaigns and each.id != self.character_id)

    def _taker_names(self) -> dict[str, str]:
        own, names = self._campaign.id, {each.id: each.name for each in self.session.campaigns}
        return {
            each.id: each.name if each.campaign_id == own else f"{each.name} ({names[each.campaign_id]})"
            for each in sorted(self._takers(), key=lambda each: each.campaign_id != own)
        }

    def _follow(self) -> None:
        gear = self.tree.gear
        self._buttons.setVisible(gear is not None)
        for command in (self.sell, self.details, self.figures, self.discard):
            command.unless("" if gear else NOTHING_SELECTED)
        if gear is None:
            for command in (self.give, self.split, self.reload, self.repair, self.refit):
                command.unless(NOTHING_SELECTED)
            self.about.setText("Select something to wield, pack, sell or give it." if self.tree.items else "")
            return
        self.give.unless("" if any(self._takers()) else "There is no other character of this game to give it to.")
        self.repair.unless("" if workshop.needs_repair(gear) else "It needs no repair.")
        self.refit.unless("" if workshop.can_refit(gear) else "It comes in only one tech level and weight.")
        self.split.unless("There is only one." if gear.quantity == 1 else "")
        if gear.item.shots:
            self.reload.unless("" if gear.spent else "It is full.")
        else:
            self.reload.unless("It takes no ammunition.")
        words = [self.game.describe(gear.item, self.settings), ", ".join(self.tree.details(gear))]
        self.about.setText(" ".join(f"{sentence(each)}." for each in words if each))

    def _put(self, gear_id: Id, use: Use) -> None:
        label = f"{self.tree.moves[use].text()} {self.character.owned(gear_id).name}"
        self.rearrange(label, lambda inventory: arranging.put(inventory, gear_id, use))

    def _pack(self, gear_id: Id, holder_id: Id) -> None:
        label = f"Put {self.character.owned(gear_id).name} in {self.character.owned(holder_id).name}"
        self.rearrange(label, lambda inventory: arranging.pack(inventory, gear_id, holder_id))

    def _reload(self) -> None:
        reload_gun(self, self.tree.require_gear().id)

    def _ask(
        self,
        verb: str,
        work: Callable[..., object],
        fields: Mapping[str, Field] | None = None,
        start: Mapping[str, object] | None = None,
        outcome: Callable[..., str] | None = None,
    ) -> None:
        """Ask about some of the selected stack. `outcome` is given the stack, and then the values."""
        seen = self.tree.require_gear()
        fields = {"quantity": Whole("Quantity", 1, seen.quantity, f"of {number(seen.quantity)}"), **(fields or {})}
        start = {"quantity": seen.quantity, **(start or {})}

        def confirmed(**values: object) -> None:
            nonlocal seen
            with self.session.changing() as library, library.action(f"{verb} {seen.name}"):
                was, seen = seen, library.character(self.character_id).owned(seen.id)
                if replace(was, quantity=seen.quantity) != seen:
                    raise Refused(
                        f"Another window has changed it: it is now {seen.described}. Choose “{verb}” again to go on."
                    )
                work(**values)

        def quoted(**values: object) -> str:
            return outcome(seen, **values) if outcome else ""

        Prompt(self, f"{verb} {seen.name}", verb, fields, start, confirmed, seen.described, quoted)

    def _sell(self) -> None:
        gear = self.tree.require_gear()

        def sell(quantity: int, rate: Fraction) -> None:
            self.edit(f"Sell {gear.name}", lambda character: trade.sell(character, gear.id, quantity, rate))

        def outcome(now: Stack, quantity: int, rate: Fraction) -> str:
            brings = trade.sale_value(now, quantity, rate)
            return f"It brings {money(brings)}. New, it costs {money(now.unit_cost * quantity)}."

        self._ask("Sell", sell, {"rate": Number("Rate", 0, 1000, "%")}, {"rate": self.settings.sell_rate}, outcome)

    def _give(self) -> None:
        gear = self.tree.require_gear()

        def give(quantity: int, taker: str) -> None:
            with self.session.changing() as library:
                campaigns.give(library, self.character_id, taker, gear.id, quantity)

        self._ask("Give", give, {"taker": Choice("To", self._taker_names())})

    def _discard(self) -> None:
        gear = self.tree.require_gear()

        def discard(quantity: int) -> None:
            self.edit(f"Discard {gear.name}", lambda character: trade.discard(character, gear.id, quantity))

        self._ask("Discard", discard)

    def _split(self) -> None:
        gear = self.tree.require_gear()

        def split(quantity: int) -> None:
            self.rearrange(f"Split {gear.name}", lambda inventory: arranging.split(inventory, gear.id, quantity))

        self._ask("Split", split, start={"quantity": gear.quantity // 2})

    def _refigure(self, seen: Stack, edited: Stack) -> None:
        """Only what was edited changes, so another window's work on the same stack stays."""

        def change(inventory: Inventory) -> Inventory:
            now = inventory.stack(seen.id)
            changed = replace(rebased(seen, edited, now), item=rebased(seen.item, edited.item, now.item))
            return arranging.refigure(inventory, changed)

        self.rearrange(f"Change {seen.name}", change)

    def _details(self) -> None:
        gear, own = self.tree.require_gear(), fields_of(Stack)
        names = ["quantity", "brand", "material"]
        if gear.item.shots:
            names.append("spent")
        if gear.item.durability:
            names.append("wear")
        fields = {name: own[name] for name in (*names, "broken")}
        start = {name: getattr(gear, name) for name in fields}
        words = "A correction: no money changes hands."
        Prompt(
            self,
            gear.name,
            "Change",
            fields,
            start,
            lambda **values: self._refigure(gear, replace(gear, **values)),
            words,
        )

    def _figures(self) -> None:
        from haversack.ui.items.item_editor import ItemEditor

        gear = self.tree.require_gear()
        ItemEditor(
            self,
            self.campaign,
            gear.item,
            lambda item: self._refigure(gear, replace(gear, item=item)),
            f"This {gear.name} alone",
        )

    def _review(self) -> None:
        from haversack.ui.character.review import Review

        Review(self)


class GearTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.shop, self.inventory = Shop(session), OwnedGear(session)
        self.setLayout(evenly(self.shop, self.inventory, shares=(17, 10)))
