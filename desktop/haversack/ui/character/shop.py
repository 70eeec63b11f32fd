"""The shop: choose an item, see what it would cost and do to the load, and buy it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from haversack.rules.characters import trade
from haversack.rules.characters.character import Character
from haversack.rules.gear import arranging, loadouts
from haversack.rules.gear.inventory import Place, Use
from haversack.rules.gear.item import HIGHEST_TECH_LEVEL, Item
from haversack.rules.gear.stack import Stack
from haversack.rules.gear.tech import most_lightening, tech_levels
from haversack.rules.values.amounts import counted, money, number, rough_percent
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Field, Flag, Whole, fields_of
from haversack.rules.values.ids import NO_ID, Id
from haversack.rules.values.names import sentence
from haversack.rules.values.working import Better, Figure, Step, total
from haversack.ui.character.shelves import Shelves
from haversack.ui.items.item_list import stand_in
from haversack.ui.look.fonts import px
from haversack.ui.parts.commands import Button, Command
from haversack.ui.parts.editors import Spin
from haversack.ui.parts.figures import Tiles
from haversack.ui.parts.form import LineForm
from haversack.ui.parts.layout import Line, column, framed, note, padded, row
from haversack.ui.parts.speech import announce
from haversack.ui.session import Session
from haversack.ui.view import CharacterView

_MOST_CHANGES = 4
Change = tuple[Figure | None, Figure]


def _times(figure: Figure, quantity: int, *more: Step) -> Figure:
    steps = [Step(f"{number(quantity - 1)} more of the same", figure.value * (quantity - 1))] if quantity > 1 else []
    return total(figure.label, (*figure.steps, *steps, *(step for step in more if step.amount)), figure.show)


class Shop(CharacterView):
    unhurried = True

    def __init__(self, session: Session, loadout: Id | None = None) -> None:
        """With a `loadout`'s id, things go on its shopping list and aren't bought."""
        super().__init__(session)
        self.loadout = loadout
        self.shelves = Shelves(session)
        self.list = self.shelves.list
        self.list.chosen.connect(self._follow_choice)
        own = fields_of(Stack)
        options: dict[str, Field] = {
            "loaded": Flag("With a full load"),
            "level": Whole("Tech level", 0, HIGHEST_TECH_LEVEL),
            "lighten": Whole("Lighten by", 0, 999, self.game.unit),
            "brand": own["brand"],
            "material": own["material"],
        }
        self.quantity, self.form = LineForm({"quantity": own["quantity"]}), LineForm(options)
        self._spin("quantity").setFixedWidth(px(58))
        for form in (self.quantity, self.form):
            form.edited.connect(self._quote)
        self.item: Item | None = None
        self.name, self.about, self.changes = Line("", "heading"), Line("", "caption"), Tiles(_MOST_CHANGES)
        self.warning, self.problem = note("warning"), note("problem")
        self.take = Command(self, "Add to the loadout" if loadout else "Buy", self._want if loadout else self._buy)
        self.receive = Command(self, "Receive free", lambda: self._acquire("Receive", trade.receive))
        self.compare = Command(self, "Compare…", self._compare, hint="The selected items, side by side")
        self.list.rows.opened.connect(self._take)
        self.list.rows.offer((self.take, self.receive, self.compare) if not loadout else (self.take, self.compare))
        self._free, self._comparing = Button(self.receive), Button(self.compare)
        buying = Button(self.take, "primary")
        for button in (self._free, buying):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the focus in the search or the list
        top = row((self.name, 1), self.quantity, self._comparing, self._free, buying)
        inside = column(top, self.about, self.form, self.changes, self.warning, self.problem, spacing=5)
        self.setLayout(column((self.shelves, 1), framed("active_card", padded(inside, 10, 8))))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a low window the list needs the room more."""
        low = self.height() < px(480)
        self.shelves.aisles.set_low(low)
        self.shelves.legend.setHidden(low)
        self.about.setHidden(low)

    def refresh(self) -> None:
        self._chosen()

    def _follow_choice(self) -> None:
        """While a search is being typed, the list comes first."""
        if self.list.search.hasFocus():
            self.session.settling.start()
        else:
            self._chosen()

    def _take(self) -> None:
        """Enter in the list. A disabled command would do nothing, and say nothing."""
        if self.take.isEnabled():
            self.take.trigger()
        else:
            announce(self, self.problem.text())

    def _chosen(self) -> None:
        chosen = self.list.items
        item = chosen[0] if chosen else None
        self.compare.unless("" if 2 <= len(chosen) <= 4 else "Select two to four items, with Ctrl or Shift held.")
        self._comparing.setVisible(len(chosen) > 1)
        self._free.setVisible(len(chosen) < 2 and not self.loadout)
        if item != self.item:
            self.item = item
            self._present(item)
        self._quote()

    def _present(self, item: Item | None) -> None:
        self.name.setText(item.name if item else "Choose an item")
        described = self.game.describe(item, self.settings) if item else ""
        words = [f"{described}." if described else "", item.notes[:120], stand_in(self.game, item)] if item else []
        self.about.setText(" ".join(filter(None, words)))
        shown: set[str] = set()
        if item:
            highest = self.settings.tech_level
            self.quantity.set({"quantity": 1})
            self.form.set({"loaded": True, "lighten": 0, "brand": "", "material": ""})
            self.form.set({"level": min(item.tech_level or 0, highest)})
            self._spin("level").high = highest
            shown |= {"level"} if tech_levels(item, highest) else set()
            shown |= {"lighten"} if item.lighten_cost is not None else set()
            shown |= {"loaded"} if item.shots and item.shot_cost and not item.calibre else set()
            shown |= {"brand", "material"} if self.game.role(item) == "armor" else set()
        self.form.setVisible(self.form.only(shown))

    def _spin(self, name: str) -> Spin:
        spin = (self.quantity.editors | self.form.editors)[name].widget
        assert isinstance(spin, Spin)
        return spin

    def stack(self) -> Stack:
        """What is chosen, with its options."""
        if self.item is None:
            raise Refused("Choose an item first.")
        values = self.quantity.values() | self.form.values()
        if not values.pop("loaded", True):
            values["spent"] = self.item.shots
        return self.game.new_stack(self.item, self.settings, **values)

    def _price(self, stack: Stack) -> Figure:
        shots = Step(counted(stack.quantity * stack.rounds, "shot"), stack.shots_cost)
        return _times(stack.figures().cost, stack.quantity, shots)

    def _weapon_changes(self, owner: Character, stack: Stack) -> list[Change]:
        """Beside the weapon of the same kind that is in hand, if there is one."""
        glance, distance = self.game.glance, self.shelves.distance.value or 0
        held = next(iter(owner.inventory.in_use("wielded", stack.item.kind)), None)

        def chance_with(weapon: Stack) -> Figure:
            needs, chance = glance.weapon_roll(owner, weapon, self.settings, distance)
            return Figure("To hit", chance, needs.steps, words=rough_percent(chance), better=Better.HIGHER)

        return [(chance_with(held) if held else None, chance_with(stack))]

    def _show_changes(self, stack: Stack) -> None:
        owner = self.character.in_loadout(self.loadout) if self.loadout else self.character
        use, price = self.game.natural_use(owner, stack, self.settings), self._price(stack)
        before = self.game.load(owner, self.settings) if self.loadout else self.session.load
        after = self.game.load(owner.having(arranging.add(owner.inventory, stack, use)), self.settings)
        if self.loadout:
            changes: list[Change] = [(None, price)]
        else:
            paid = (Step(label, -(amount or 0)) for label, amount in price.steps)
            changes = [
                (Figure("", owner.money, show=money), total("Money left", (Step("In hand", owner.money), *paid), money))
            ]
            self.take.setText("Buy" if stack.item.cost is None else f"Buy for {price.text}")
        added = _times(stack.figures().weight, stack.quantity).steps
        carried = total(f"Weight, {use}", (Step("Carried now", before.weight.value), *added), before.weight.show)
        changes.append((before.weight, carried))
        if self.game.role(stack.item) == "weapon":
            changes += self._weapon_changes(owner, stack)
        pairs = sorted(zip(before.figures, after.figures, strict=False), key=lambda pair: pair[1] not in after.quick)
        changes += [(old, new) for old, new in pairs if old.text != new.text]
        self.changes.show_changes(changes[:_MOST_CHANGES])
        known = {problem.sentence for problem in before.problems}
        self.warning.say(" ".join(f"⚠ {each.sentence}" for each in after.problems if each.sentence not in known))

    def _why_not_buy(self, stack: Stack) -> str:
        try:
            trade.check_can_buy(self.character, stack)
        except Refused as refusal:
            return str(refusal)
        return ""

    def _quote(self) -> None:
        fault = short = ""
        try:
            if self.item is not None:
                level = self._spin("level").value() if "level" in self.form.shown else None
                self._spin("lighten").high = most_lightening(self.item, level)
            stack = self.stack()
            self._show_changes(stack)
            short = "" if self.loadout else self._why_not_buy(stack)
        except Refused as refusal:
            fault = sentence(str(refusal))
            self.warning.say("")
            if not self.loadout:
                self.take.setText("Buy")
        self.changes.setVisible(not fault)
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
