"""Gear under the headings Wielded, Worn, Carried and Stored, moved by dragging or by keyboard."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QDrag, QDragEnterEvent, QDragMoveEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from haversack.rules.characters.character import USES, Gear
from haversack.rules.gear import inventory
from haversack.rules.gear import item as items
from haversack.rules.interface.game import AnyGame
from haversack.rules.values.amounts import money, number
from haversack.rules.values.blocks import Problem
from haversack.rules.values.fields import Choice
from haversack.ui.parts.commands import Command, guarded
from haversack.ui.parts.dialogs import Prompt
from haversack.ui.parts.figures import working
from haversack.ui.parts.layout import tip
from haversack.ui.parts.rows import Col, Look, Rows
from haversack.ui.theme import Colour

GEAR_TYPE = "application/x-haversack-gear"
_MOVES = {"wielded": ("Wield", "W"), "worn": ("Wear", "E"), "carried": ("Carry", "C"), "stored": ("Store", "S")}


class Entry(NamedTuple):
    """A heading, a stack, or a broken rule."""

    use: str
    gear: Any = None
    depth: int = 0
    problem: str = ""


def _of_gear(text: Callable[[Any], str]) -> Callable[[Entry], str]:
    return lambda entry: text(entry.gear) if entry.gear else ""


class GearTree(Rows[Entry]):
    def __init__(
        self, name: str, game: AnyGame, put: Callable[[int, str], None], pack: Callable[[int, int], None]
    ) -> None:
        columns = [
            Col("Item", self._name, tip=self._about),
            Col("Cost", _of_gear(lambda gear: money(gear.cost)), 9, True, tip=partial(self._working, 0)),
            Col(game.unit, _of_gear(lambda gear: number(gear.weight)), 6, True, tip=partial(self._working, 1)),
        ]
        super().__init__(name, columns, lambda entry: entry.gear.id if entry.gear else entry, self._look)
        self.game, self._put, self._pack = game, put, pack
        self.character: Any = None
        self.wanted: Collection[int] = ()
        self._pressed: QPoint | None = None
        self.moves = {use: Command(self, verb, partial(self._move, use), key) for use, (verb, key) in _MOVES.items()}
        self.packing = Command(self, "Put in…", self._ask_where, "P", "Into a container, or a bayonet onto a gun")
        self.setAcceptDrops(True)
        self.chosen.connect(self._follow)

    @property
    def gear(self) -> Any:
        return self.current.gear if self.current else None

    def _name(self, entry: Entry) -> str:
        return entry.gear.label if entry.gear else f"⚠ {entry.problem}" if entry.problem else USES[entry.use]

    def details(self, gear: Gear[Any]) -> list[str]:
        words = ["to buy"] if gear.id in self.wanted else []
        words += inventory.options(gear, self.game.unit)
        if gear.item.capacity is not None:
            held = self.game.contents_bulk(self.character, gear)
            words.append(f"holds {number(held)} of {number(gear.item.capacity)} {self.game.bulk_unit}")
        words += self.game.condition(gear)
        if gear.inside is not None and self.character.owned(gear.inside).item.kind != "container":
            words.append("fixed")
        return words

    def _about(self, entry: Entry) -> str:
        return tip("\n".join([self._name(entry), *(self.details(entry.gear) if entry.gear else ())]))

    def _look(self, entry: Entry) -> Look:
        if entry.gear:
            shade: Colour = "mark" if entry.gear.id in self.wanted else "muted" if entry.use == "stored" else "text"
            return Look(shade, indent=entry.depth + 1, aside=", ".join(self.details(entry.gear)))
        return Look("bad", indent=1, band="bad_tint") if entry.problem else Look("muted", bold=True, band="tint")

    def _working(self, which: int, entry: Entry) -> str:
        if not (gear := entry.gear):
            return ""
        figure = items.price(gear.item, self.game.unit, gear.tech_level, gear.lighten)[:2][which]
        return working(figure._replace(label=f"{figure.label} of one" if gear.quantity > 1 else figure.label))

    def show_gear(self, character: Any, problems: Sequence[Problem], wanted: Collection[int] = ()) -> None:
        self.character, self.wanted = character, wanted
        under = {use: [Entry(use)] for use in USES}
        use = ""
        for depth, gear in character.tree():
            use = use if depth else gear.use
            under[use].append(Entry(use, gear, depth))
            under[use] += [Entry(use, problem=each.sentence) for each in problems if each.gear[-1:] == (gear.id,)]
        entries = [entry for group in under.values() for entry in group] if character.gear else []
        for place in (place for place, entry in enumerate(self.items) if entry.problem):
            self.setRowHeight(place, self.verticalHeader().defaultSectionSize())
        self.show_items(entries)
        for place, entry in enumerate(entries):
            if entry.problem:
                lines = 1 + int(1.1 * self.fontMetrics().horizontalAdvance(entry.problem) / max(250, self.width() - 40))
                self.setRowHeight(place, lines * self.fontMetrics().height() + 9)
        self._follow()

    def _holders(self) -> dict[int, str]:
        gear = self.gear
        inside = {gear.id, gear.inside, *(each.id for _, each in self.character.tree(gear.id))}
        able = (each for each in self.character.gear if each.id not in inside and inventory.can_hold(each, gear))
        return {each.id: f"{each.name} ({each.use})" for each in able}

    def _follow(self) -> None:
        gear = self.gear
        nothing = "" if gear else "Select something in the list first."
        for use, command in self.moves.items():
            command.unless(nothing or (f"It is {use} already." if gear.use == use and gear.inside is None else ""))
        self.packing.unless(nothing or ("" if self._holders() else "There is no container or gun for it to go in."))

    def _move(self, use: str) -> None:
        self.setFocus()  # the button that was pressed is about to be disabled
        self._put(self.gear.id, use)

    def _ask_where(self) -> None:
        gear, holders = self.gear, self._holders()
        fields = {"holder": Choice("Put it in or on", holders)}

        def pack(holder: int) -> None:
            self._pack(self.character.still_owned(gear).id, holder)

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
        data.setData(GEAR_TYPE, f"{id(self)} {self.gear.id}".encode())
        return data

    def _arriving(self, event: QDropEvent) -> int | None:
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
            gear = self.character.owned(gear_id)
            if target.gear == gear:
                return
            if target.gear and inventory.can_hold(target.gear, gear):
                self._pack(gear_id, target.gear.id)
            elif target.gear and target.gear.inside is not None:
                self._pack(gear_id, target.gear.inside)
            else:
                self._put(gear_id, target.use)
