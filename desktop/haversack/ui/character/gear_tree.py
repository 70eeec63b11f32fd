"""Gear under the headings Wielded, Worn, Carried and Stored, moved by dragging or by keyboard."""

from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QDrag, QDragEnterEvent, QDragMoveEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QBoxLayout
from shiboken6 import isValid

from haversack.rules.gear.inventory import USES, Inventory, Place, Use, new_inventory
from haversack.rules.gear.item import Item
from haversack.rules.gear.modifiers import Figures
from haversack.rules.gear.stack import Stack
from haversack.rules.interface.game import Game
from haversack.rules.values.amounts import brief, money
from haversack.rules.values.blocks import Problem
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Choice
from haversack.rules.values.ids import Id
from haversack.rules.values.working import Figure
from haversack.ui.look.colours import Colour
from haversack.ui.look.fonts import px
from haversack.ui.look.theme import style_in_use
from haversack.ui.parts.commands import Button, Command, guarded
from haversack.ui.parts.dialogs import Prompt
from haversack.ui.parts.figures import working
from haversack.ui.parts.layout import row, tip
from haversack.ui.parts.row_contents import Col, Look
from haversack.ui.parts.rows import Rows

NOTHING_SELECTED = "Select something in the list first."
GEAR_TYPE = "application/x-haversack-gear"
_MOVES: dict[Use, tuple[str, str]] = {
    "wielded": ("Wield", "W"),
    "worn": ("Wear", "E"),
    "carried": ("Carry", "C"),
    "stored": ("Store", "S"),
}


class Entry(NamedTuple):
    """A heading, a stack, or a broken rule."""

    use: Use
    gear: Stack | None = None
    depth: int = 0
    problem: str = ""


def _of_gear(text: Callable[[Stack], str]) -> Callable[[Entry], str]:
    return lambda entry: text(entry.gear) if entry.gear else ""


def _working(choose: Callable[[Figures[Item]], Figure], entry: Entry) -> str:
    if entry.gear is None:
        return ""
    figure = choose(entry.gear.figures())
    return working(figure._replace(label=f"{figure.label} of one") if entry.gear.quantity > 1 else figure)


class GearTree(Rows[Entry]):
    def __init__(self, name: str, game: Game, put: Callable[[Id, Use], None], pack: Callable[[Id, Id], None]) -> None:
        columns: list[Col[Entry]] = [
            Col("Item", self._name, tip=self._about, least=230),
            Col(
                "Cost",
                _of_gear(lambda gear: money(gear.cost)),
                7,
                True,
                tip=partial(_working, lambda figures: figures.cost),
                spare=1,
            ),
            Col(
                game.unit,
                _of_gear(lambda gear: brief(gear.weight)),
                5,
                True,
                tip=partial(_working, lambda figures: figures.weight),
            ),
        ]
        super().__init__(name, columns, lambda entry: entry.gear.id if entry.gear else entry, self._look)
        self.game, self._put, self._pack = game, put, pack
        self.inventory: Inventory = new_inventory()
        self.wanted: Collection[Id] = ()
        self._pressed: QPoint | None = None
        self.moves = {use: Command(self, verb, partial(self._move, use), key) for use, (verb, key) in _MOVES.items()}
        self.packing = Command(self, "Put in…", self._ask_where, "P", "Into a container, or a bayonet onto a gun")
        self.setAcceptDrops(True)
        self.chosen.connect(self.follow_choice)

    def move_buttons(self) -> QBoxLayout:
        buttons = [Button(each) for each in (*self.moves.values(), self.packing)]
        for button in buttons:
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the focus in the list
        return row(*((button, 1) for button in buttons), spacing=4)

    @property
    def gear(self) -> Stack | None:
        return self.current.gear if self.current else None

    def require_gear(self) -> Stack:
        if self.gear is None:
            raise Refused(NOTHING_SELECTED)
        return self.gear

    def _name(self, entry: Entry) -> str:
        return entry.gear.label if entry.gear else f"⚠ {entry.problem}" if entry.problem else USES[entry.use]

    def details(self, gear: Stack) -> list[str]:
        words = ["to buy"] if gear.id in self.wanted else []
        words += gear.options
        if gear.item.capacity is not None:
            held = self.game.contents_bulk(self.inventory, gear)
            words.append(f"holds {brief(held)} of {brief(gear.item.capacity)} {self.game.bulk_unit}")
        words += self.game.condition(gear)
        if (holder := self.inventory.holder(gear)) and not holder.is_container:
            words.append("fixed")
        return words

    def _about(self, entry: Entry) -> str:
        return tip("\n".join([self._name(entry), *(self.details(entry.gear) if entry.gear else ())]))

    def _fill(self, gear: Stack) -> Fraction | None:
        return self.game.contents_bulk(self.inventory, gear) / gear.item.capacity if gear.item.capacity else None

    def _look(self, entry: Entry) -> Look:
        if entry.gear:
            shade: Colour = "warning" if entry.gear.id in self.wanted else "muted" if entry.use == "stored" else "text"
            holder, icon = self.inventory.holder(entry.gear), style_in_use().icon_of(entry.gear.item)
            where = f"in {holder.name}, {entry.use}" if holder else entry.use
            return Look(
                shade,
                indent=entry.depth,
                aside=", ".join(self.details(entry.gear)),
                icon=icon,
                where=where,
                meter=self._fill(entry.gear),
            )
        return Look("harm", band="harm_tint") if entry.problem else Look("muted", bold=True, band="well")

    def show_gear(self, inventory: Inventory, problems: Sequence[Problem], wanted: Collection[Id] = ()) -> None:
        self.inventory, self.wanted = inventory, wanted
        under = {use: [Entry(use)] for use in USES}
        broken_by: dict[Id, list[str]] = {}  # a broken rule goes under the last stack that it names
        for each in problems:
            if each.stacks:
                broken_by.setdefault(each.stacks[-1], []).append(each.sentence)
        use: Use = "carried"
        for depth, gear in inventory.tree():
            use = use if depth else inventory.place(gear).use
            under[use].append(Entry(use, gear, depth))
            if gear.id in broken_by:
                under[use] += [Entry(use, problem=words) for words in broken_by[gear.id]]
        entries = [entry for group in under.values() for entry in group] if inventory.stacks else []
        for place in (place for place, entry in enumerate(self.items) if entry.problem):
            self.setRowHeight(place, self.verticalHeader().defaultSectionSize())
        self.show_items(entries)
        for place, entry in enumerate(entries):
            if entry.problem:
                lines = 1 + int(
                    1.1 * self.fontMetrics().horizontalAdvance(entry.problem) / max(px(250), self.width() - px(40))
                )
                self.setRowHeight(place, lines * self.fontMetrics().height() + px(9))

    def _holders(self, gear: Stack) -> Iterator[Stack]:
        inventory = self.inventory
        ruled_out = {gear.id, inventory.place(gear).inside, *(each.id for _, each in inventory.tree(gear.id))}
        return (each for each in inventory.stacks if each.id not in ruled_out and each.can_hold(gear))

    def follow_choice(self) -> None:
        gear = self.gear
        if gear is None:
            for command in (*self.moves.values(), self.packing):
                command.unless(NOTHING_SELECTED)
            return
        for use, command in self.moves.items():
            command.unless(f"It is {use} already." if self.inventory.place(gear) == Place(use=use) else "")
        self.packing.unless("" if any(self._holders(gear)) else "There is no container or gun for it to go in.")

    def _move(self, use: Use) -> None:
        self.setFocus()  # the button that was pressed is about to be disabled
        self._put(self.require_gear().id, use)

    def _ask_where(self) -> None:
        gear = self.require_gear()
        holders = {each.id: f"{each.name} ({self.inventory.place(each).use})" for each in self._holders(gear)}
        fields = {"holder": Choice("Put it in or on", holders)}

        def pack(holder: Id) -> None:
            self._pack(gear.id, holder)

        Prompt(self, f"Pack {gear.label}", "Put in", fields, {}, pack)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pressed = event.position().toPoint() if event.button() == Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None or not event.buttons() & Qt.MouseButton.LeftButton or not self.gear:
            return
        if (event.position().toPoint() - self._pressed).manhattanLength() > QApplication.startDragDistance():
            self._pressed = None
            drag, box = QDrag(self), self.visualRect(self.currentIndex().siblingAtColumn(0))
            drag.setMimeData(self.dragged())
            drag.setPixmap(self.viewport().grab(box))
            gear_id = self.gear.id
            drag.exec(Qt.DropAction.MoveAction)
            if isValid(self):
                self.select(gear_id)  # the selection has followed the pointer, to show where it would land

    def dragged(self) -> QMimeData:
        data = QMimeData()
        data.setData(GEAR_TYPE, f"{id(self)} {self.require_gear().id}".encode())
        return data

    def _arriving(self, event: QDropEvent) -> Id | None:
        """Only from this very list: an id means nothing to another character."""
        source, _, gear_id = bytes(event.mimeData().data(GEAR_TYPE).data()).decode().partition(" ")
        return int(gear_id) if source == str(id(self)) else None

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(self._arriving(event) is not None)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(self._arriving(event) is not None)
        if (place := self.rowAt(event.position().toPoint().y())) >= 0:
            self.select_place(place)
            for near in (max(0, place - 1), min(len(self.items) - 1, place + 1)):
                self.scrollTo(self.model().index(near, 0))

    def dropEvent(self, event: QDropEvent) -> None:
        gear_id = self._arriving(event)
        if gear_id is None or not self.items:
            return
        event.acceptProposedAction()
        target = self.items[self.rowAt(event.position().toPoint().y())]  # below the last row is the last row
        self.select(gear_id)
        with guarded(self):
            gear = self.inventory.stack(gear_id)
            if target.gear == gear:
                return
            if target.gear and target.gear.can_hold(gear):
                self._pack(gear_id, target.gear.id)
            elif target.gear and (holder := self.inventory.holder(target.gear)):
                self._pack(gear_id, holder.id)
            else:
                self._put(gear_id, target.use)
