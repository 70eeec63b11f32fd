"""The shop: choose an item, see what it would cost and do to the load, and buy it."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox

from haversack.rules.characters.character import Gear
from haversack.rules.gear import inventory, loadouts
from haversack.rules.gear import item as items
from haversack.rules.values.amounts import money, number
from haversack.rules.values.blocks import Load
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Field, Flag, Whole, fields_of
from haversack.rules.values.names import sentence
from haversack.rules.values.working import Figure, Step, total
from haversack.ui.items.item_list import ItemList, Listed, columns_for, sources
from haversack.ui.parts.commands import Button, Command
from haversack.ui.parts.editors import Spin
from haversack.ui.parts.figures import Tiles
from haversack.ui.parts.form import Form
from haversack.ui.parts.layout import Label, Line, card, column, note, row, tip
from haversack.ui.parts.rows import PLAIN, Look
from haversack.ui.session import Session
from haversack.ui.view import CharacterView


def effects(before: Load, after: Load) -> str:
    pairs = zip((before.weight, *before.figures), (after.weight, *after.figures), strict=False)
    changes = [
        f"{old.label} {old.text} → {new.text}".replace(" ", "\xa0") for old, new in pairs if old.text != new.text
    ]
    known = {problem.sentence for problem in before.problems}
    return " ".join(
        [
            " · ".join(changes) or "no change to the load.",
            *(f"⚠ {p.sentence}" for p in after.problems if p.sentence not in known),
        ]
    )


def _times(figure: Figure, quantity: int, *more: Step) -> Figure:
    steps = [Step(f"{quantity - 1:,} more of the same", figure.value * (quantity - 1))] if quantity > 1 else []
    return total(figure.label, (*figure.steps, *steps, *(step for step in more if step.amount)), figure.show)


class Shop(CharacterView):
    def __init__(self, session: Session, loadout: str = "") -> None:
        """With a `loadout`, things go on its shopping list and aren't bought."""
        super().__init__(session)
        self.loadout = loadout
        self.affordable = QCheckBox("Affordable")
        self.list = ItemList("Shop", list(columns_for(self.game.unit).values()), self.affordable, look=self._look)
        self.list.narrow = self._within_means
        self.list.chosen.connect(self._chosen)
        self.affordable.toggled.connect(self.list.sift)
        own = fields_of(Gear)
        fields: dict[str, Field] = {
            "quantity": own["quantity"],
            "loaded": Flag("With a full load"),
            "level": Whole("Tech level", 0, items.HIGHEST_TECH_LEVEL),
            "lighten": Whole("Lighten by", 0, 999, self.game.unit),
            "brand": own["brand"],
            "material": own["material"],
        }
        self.form = Form(fields, across=2)
        self.form.edited.connect(self._quote)
        self.item: Any = None
        self.name, self.about, self.price = Line("", "heading"), Label("", "muted", wrap=True), Tiles(2)
        self.effect, self.problem = note(""), note("problem")
        self.take = Command(self, "Add to the loadout" if loadout else "Buy", self._want if loadout else self._buy)
        self.receive = Command(self, "Receive free", lambda: self._acquire("Receive", inventory.receive))
        self.compare = Command(self, "Compare…", self._compare, hint="The selected items, side by side")
        self.list.rows.opened.connect(self.take.trigger)
        free = [] if loadout else [Button(self.receive)]
        buttons = row(Button(self.take, "primary"), *free, None, Button(self.compare))
        self.card = card("", self.name, self.about, self.form, self.price, self.effect, self.problem, buttons)
        self.setLayout(column((self.list, 1), self.card, spacing=6))

    def _look(self, listed: Listed) -> Look:
        item = listed.item
        too_new = item.tech_rule == "none" and (item.tech_level or 0) > self._campaign.settings.tech_level
        return Look("muted", aside=f"tech level {item.tech_level}") if too_new else PLAIN

    def _within_means(self, found: Sequence[Listed]) -> Sequence[Listed]:
        if not self.affordable.isChecked():
            return found
        purse = self.character.money
        rough = float(purse)
        return [each for each in found if each.rough < rough or (each.rough == rough and each.cost <= purse)]

    def refresh(self) -> None:
        self._campaign, catalog = self.campaign, self.catalog
        if not self.list.stock(catalog, lambda: catalog.on_sale, self.campaign, on_sale=True):
            if self.affordable.isChecked():
                self.list.sift(keep=True)
            else:
                self._quote()

    def _chosen(self) -> None:
        chosen = self.list.items
        item = chosen[0] if chosen else None
        self.compare.unless("" if 2 <= len(chosen) <= 4 else "Select two to four items, with Ctrl or Shift held.")
        if item != self.item:
            self.item = item
            self._present(item)
        self._quote()

    def _present(self, item: Any) -> None:
        self.name.setText(item.name if item else "Choose an item")
        described = self.game.describe(item, self.settings) if item else ""
        words = [f"{described}." if described else "", item.notes[:120], sources(item)] if item else []
        self.about.setText(" ".join(filter(None, words)))
        self.about.setToolTip(tip(item.notes if item else ""))
        shown = {"quantity"} if item else set()
        if item:
            highest = self.settings.tech_level
            self.form.set({"quantity": 1, "loaded": True, "lighten": 0, "brand": "", "material": ""})
            self.form.set({"level": min(item.tech_level or 0, highest)})
            self._spin("level").high = highest
            shown |= {"level"} if items.tech_levels(item, highest) else set()
            shown |= {"lighten"} if item.lighten_cost is not None else set()
            shown |= {"loaded"} if item.shots and item.shot_cost and not item.calibre else set()
            shown |= {"brand", "material"} if self.game.role(item) == "armor" else set()
        self.form.only(shown)

    def _spin(self, name: str) -> Spin:
        spin = self.form.editors[name].widget
        assert isinstance(spin, Spin)
        return spin

    def gear(self, owner: Any) -> Gear[Any]:
        """What is chosen, placed as `owner` would use it."""
        values = self.form.values()
        if not values.pop("loaded", True):
            values["spent"] = self.item.shots
        gear = self.game.new_gear(self.item, self.settings, **values)
        return replace(gear, use=self.game.natural_use(owner, gear, self.settings))

    def _quote(self) -> None:
        owner = loadouts.as_equipped(self.character, self.loadout) if self.loadout else self.character
        self.price.setVisible(self.item is not None)
        fault = short = effect = ""
        try:
            if self.item is None:
                raise Refused("Choose an item first.")
            level = self._spin("level").value() if "level" in self.form.shown else None
            self._spin("lighten").high = items.most_lightening(self.item, level)
            gear = self.gear(owner)
            cost, weight, _ = items.price(gear.item, self.game.unit, gear.tech_level, gear.lighten)
            shots = Step(f"{number(gear.quantity * gear.rounds)} shots", inventory.load_cost(gear))
            cost = _times(cost, gear.quantity, shots)
            self.price.show_figures((cost, _times(weight, gear.quantity)))
            before = self.game.load(owner, self.settings) if self.loadout else self.session.load
            after = self.game.load(inventory.add(owner, gear), self.settings)
            effect = f"{sentence(gear.use)}: {effects(before, after)}"
            if not self.loadout:
                self.take.setText(f"Buy for {money(cost.value)}" if self.item.cost is not None else "Buy")
                try:
                    inventory.pay_for(owner, gear, self.game.unit)
                except Refused as refusal:
                    short = str(refusal)
        except Refused as refusal:
            fault = sentence(str(refusal))
            self.price.hide()
            if not self.loadout:
                self.take.setText("Buy")
        self.effect.say(effect)
        self.problem.say(fault or short if self.item else "")
        self.take.unless(fault or short)
        self.receive.unless(fault)

    def _acquire(self, verb: str, way: Any) -> None:
        label = self.gear(self.character).label
        self.edit(f"{verb} {label}", lambda character: way(character, self.gear(character), self.game.unit))

    def _buy(self) -> None:
        self._acquire("Buy", inventory.buy)

    def _want(self) -> None:
        def want(character: Any) -> Any:
            return loadouts.want(character, self.loadout, self.gear(loadouts.as_equipped(character, self.loadout)))

        self.edit(f"Add {self.item.name} to {self.loadout}", want)

    def _compare(self) -> None:
        from haversack.ui.fighting.compare import compare_items

        others = self.list.items[1:]
        gear = [self.gear(self.character), *(self.game.new_gear(item, self.settings) for item in others)]
        compare_items(self, self.session, gear)
