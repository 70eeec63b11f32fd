"""The shop: choose an item, see what it would cost and do to the load, and buy it."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QCheckBox

from haversack.rules.characters import trade
from haversack.rules.characters.character import Character
from haversack.rules.gear import arranging, loadouts
from haversack.rules.gear.inventory import Place, Use
from haversack.rules.gear.item import HIGHEST_TECH_LEVEL, Item
from haversack.rules.gear.stack import Stack
from haversack.rules.gear.tech import is_on_sale, most_lightening, tech_levels
from haversack.rules.values.amounts import number
from haversack.rules.values.blocks import Load
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Field, Flag, Whole, fields_of
from haversack.rules.values.ids import NO_ID, Id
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
    steps = [Step(f"{number(quantity - 1)} more of the same", figure.value * (quantity - 1))] if quantity > 1 else []
    return total(figure.label, (*figure.steps, *steps, *(step for step in more if step.amount)), figure.show)


class Shop(CharacterView):
    def __init__(self, session: Session, loadout: Id | None = None) -> None:
        """With a `loadout`'s id, things go on its shopping list and aren't bought."""
        super().__init__(session)
        self.loadout = loadout
        self.affordable = QCheckBox("Affordable")
        self.list = ItemList("Shop", list(columns_for(self.game.unit).values()), self.affordable, look=self._look)
        self.list.narrow = self._within_means
        self.list.chosen.connect(self._chosen)
        self.affordable.toggled.connect(self.list.sift)
        own = fields_of(Stack)
        fields: dict[str, Field] = {
            "quantity": own["quantity"],
            "loaded": Flag("With a full load"),
            "level": Whole("Tech level", 0, HIGHEST_TECH_LEVEL),
            "lighten": Whole("Lighten by", 0, 999, self.game.unit),
            "brand": own["brand"],
            "material": own["material"],
        }
        self.form = Form(fields, across=2)
        self.form.edited.connect(self._quote)
        self.item: Item | None = None
        self.name, self.about, self.price = Line("", "heading"), Label("", "muted", wrap=True), Tiles(2)
        self.effect, self.problem = note(""), note("problem")
        self.take = Command(self, "Add to the loadout" if loadout else "Buy", self._want if loadout else self._buy)
        self.receive = Command(self, "Receive free", lambda: self._acquire("Receive", trade.receive))
        self.compare = Command(self, "Compare…", self._compare, hint="The selected items, side by side")
        self.list.rows.opened.connect(self.take.trigger)
        free = [] if loadout else [Button(self.receive)]
        buttons = row(Button(self.take, "primary"), *free, None, Button(self.compare))
        self.card = card("", self.name, self.about, self.form, self.price, self.effect, self.problem, buttons)
        self.setLayout(column((self.list, 1), self.card, spacing=6))

    def _look(self, listed: Listed) -> Look:
        item = listed.item
        too_new = not is_on_sale(item, self._campaign.settings.tech_level)
        return Look("muted", aside=f"tech level {item.tech_level}") if too_new else PLAIN

    def _within_means(self, found: Sequence[Listed]) -> Sequence[Listed]:
        if not self.affordable.isChecked():
            return found
        purse = self.character.money
        rough = float(purse)
        return [each for each in found if each.rough < rough or (each.rough == rough and (each.cost or 0) <= purse)]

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

    def _present(self, item: Item | None) -> None:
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
            shown |= {"level"} if tech_levels(item, highest) else set()
            shown |= {"lighten"} if item.lighten_cost is not None else set()
            shown |= {"loaded"} if item.shots and item.shot_cost and not item.calibre else set()
            shown |= {"brand", "material"} if self.game.role(item) == "armor" else set()
        self.form.only(shown)

    def _spin(self, name: str) -> Spin:
        spin = self.form.editors[name].widget
        assert isinstance(spin, Spin)
        return spin

    def stack(self) -> Stack:
        """What is chosen, with its options."""
        if self.item is None:
            raise Refused("Choose an item first.")
        values = self.form.values()
        if not values.pop("loaded", True):
            values["spent"] = self.item.shots
        return self.game.new_stack(self.item, self.settings, **values)

    def _show_price(self) -> Stack:
        if self.item is not None:
            level = self._spin("level").value() if "level" in self.form.shown else None
            self._spin("lighten").high = most_lightening(self.item, level)
        stack = self.stack()
        figures = stack.figures()
        shots = Step(f"{number(stack.quantity * stack.rounds)} shots", stack.shots_cost)
        cost = _times(figures.cost, stack.quantity, shots)
        self.price.show_figures((cost, _times(figures.weight, stack.quantity)))
        if not self.loadout:
            self.take.setText("Buy" if stack.item.cost is None else f"Buy for {cost.text}")
        return stack

    def _effect_of(self, stack: Stack) -> str:
        owner = self.character.in_loadout(self.loadout) if self.loadout else self.character
        use = self.game.natural_use(owner, stack, self.settings)
        before = self.game.load(owner, self.settings) if self.loadout else self.session.load
        after = self.game.load(owner.having(arranging.add(owner.inventory, stack, use)), self.settings)
        return f"{sentence(use)}: {effects(before, after)}"

    def _why_not_buy(self, stack: Stack) -> str:
        try:
            trade.check_can_buy(self.character, stack)
        except Refused as refusal:
            return str(refusal)
        return ""

    def _quote(self) -> None:
        fault = short = effect = ""
        try:
            stack = self._show_price()
            effect = self._effect_of(stack)
            short = "" if self.loadout else self._why_not_buy(stack)
        except Refused as refusal:
            fault = sentence(str(refusal))
            if not self.loadout:
                self.take.setText("Buy")
        self.price.setVisible(not fault)
        self.effect.say(effect)
        self.problem.say(fault or short if self.item else "")
        self.take.unless(fault or short)
        self.receive.unless(fault)

    def _acquire(self, verb: str, way: Callable[[Character, Stack, Use], Character]) -> None:
        stack = self.stack()
        self.edit(
            f"{verb} {stack.label}", lambda owner: way(owner, stack, self.game.natural_use(owner, stack, self.settings))
        )

    def _buy(self) -> None:
        self._acquire("Buy", trade.buy)

    def _want(self) -> None:
        stack, loadout = self.stack(), self.character.inventory.loadout(self.loadout or NO_ID)

        def want(owner: Character) -> Character:
            use = self.game.natural_use(owner.in_loadout(loadout.id), stack, self.settings)
            return owner.having(loadouts.want(owner.inventory, loadout.id, stack, Place(use=use)))

        self.edit(f"Add {stack.name} to {loadout.name}", want)

    def _compare(self) -> None:
        from haversack.ui.fighting.compare import compare_items

        others = self.list.items[1:]
        gear = [self.stack(), *(self.game.new_stack(item, self.settings) for item in others)]
        compare_items(self, self.session, gear)
