"""A change to a character in words, with a warning if it was got for nothing."""

import re
from collections.abc import Iterator
from itertools import takewhile
from textwrap import shorten

from haversack.rules.characters.ledger import LedgerLine
from haversack.rules.characters.points import PointLine
from haversack.rules.gear.inventory import Place
from haversack.rules.gear.stack import Stack
from haversack.rules.interface.game import Game
from haversack.rules.merging.facts import ACTIVE, GEAR, LEDGER, LOADOUT, PLACE, POINTS, WANTED, Facts, Key
from haversack.rules.merging.three_way import Edits, Wording
from haversack.rules.values import codec
from haversack.rules.values.amounts import ZERO, counted, exact_sum, money, number
from haversack.rules.values.fields import Text, fields_of
from haversack.rules.values.names import LONGEST_NAME, fold, sentence

NOT_PAID = "not paid for"
_LONGEST = 70  # of a value that is quoted


def value_words(value: codec.Json) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple) and all(isinstance(each, str) for each in value):
        value = ", ".join(value)
    if isinstance(value, list | tuple | dict):
        return "…"
    words = " ".join(str("" if value is None else value).split()) or "none"
    return words if len(words) <= _LONGEST else f"…{words[-_LONGEST:]}"


def shared_start(one: str, other: str) -> int:
    """The length of the whole words that two texts begin with."""
    words = (re.findall(r"\s*\S+", each) for each in (one, other))
    return sum(len(own) for own, _ in takewhile(lambda pair: pair[0] == pair[1], zip(*words, strict=False)))


def _text_change(label: str, before: str, after: str, is_conflict: bool) -> str:
    """From where they part."""
    start = shared_start(before, after)
    old, new = (
        f"“{shorten(each[start:], 300, placeholder='…')}”" if each[start:].strip() else "" for each in (before, after)
    )
    if is_conflict:
        return f"{label}\nHere: {old or 'nothing more'}\nIn the file: {new or 'nothing more'}"
    parts = filter(None, (old and f"took out {old}", new and f"added {new}"))
    return f"{label}: {' and '.join(parts) or 'spacing changed'}"


def from_to(label: str, before: str, after: str, is_conflict: bool) -> str:
    if before == after:
        return f"{label} changed"
    return f"{label}: {before} here, {after} in the file" if is_conflict else f"{label} {before} to {after}"


class Describer:
    def __init__(self, game: Game, facts: Facts, edits: Edits, is_conflict: bool) -> None:
        self.game, self.facts, self.edits, self.is_conflict = game, facts, edits, is_conflict
        self.lines = [codec.decode(text, LedgerLine) for key, text in edits.items() if key[0] == LEDGER and text]
        self.points = [codec.decode(text, PointLine) for key, text in edits.items() if key[0] == POINTS and text]
        self.stacks = [
            (self._stack(facts.get(key)), self._stack(text)) for key, text in edits.items() if key[0] == GEAR
        ]

    def _stack(self, text: str | None) -> Stack | None:
        return codec.decode(text, self.game.stack_type) if text else None

    def _latest(self, *key: str) -> str | None:
        return self.edits.get(key) or self.facts.get(key)

    def _from_to(self, label: str, before: object, after: object) -> str:
        return from_to(label, str(before), str(after), self.is_conflict)

    def _line(self, key: Key, text: str) -> str:
        if key[0] == LEDGER:
            line = codec.decode(text, LedgerLine)
            amount = money(-line.amount) if line.amount < 0 else f"+{money(line.amount)}" if line.amount else ""
            return ", ".join(filter(None, (line.what, amount)))
        earned = codec.decode(text, PointLine)
        if earned.was:
            return ""  # a free edit is told by the level itself
        return f"{earned.what}, {'+' * (earned.amount > 0)}{counted(abs(earned.amount), 'point')}"

    def _lines(self, key: Key) -> Iterator[str]:
        old, new = (text and self._line(key, text) for text in (self.facts.get(key), self.edits[key]))
        if old:
            yield f"here: {old}" if self.is_conflict else f"took out of the ledger: {old}"
        if new:
            yield f"in the file: {new}" if self.is_conflict else new

    def _gear(self, before: Stack | None, after: Stack | None) -> Iterator[str]:
        if before and after:
            if before.quantity != after.quantity:
                yield self._from_to(before.name, number(before.quantity), number(after.quantity))
            if before.rounds != after.rounds:
                yield self._from_to(f"Rounds in {before.name}", before.rounds, after.rounds)
            if before.wear != after.wear:
                yield self._from_to(f"DP lost by {before.name}", before.wear, after.wear)
            if before.broken != after.broken:
                yield f"{after.name} is {'broken' if after.broken else 'mended'}"
            if (before.listed, before.options, before.name) != (after.listed, after.options, after.name):
                yield f"{after.described} has other figures"
        elif (stack := before or after) and not any(fold(stack.listed.name) in fold(each.what) for each in self.lines):
            if self.is_conflict:
                yield f"{stack.described} is only {'here' if before else 'in the file'}"
            else:
                yield f"{'no longer has' if before else 'added'} {stack.described}"

    def _place(self, text: str | None) -> str:
        place = codec.decode(text, Place) if text else Place(use="stored")
        holder = self._stack(self._latest(GEAR, str(place.inside)))
        return f"in {holder.name}" if holder else place.use

    def _arrangement(self, key: Key) -> str:
        loadout, gear = (LOADOUT, key[1]), (GEAR, key[2])
        if loadout in self.edits or (gear in self.edits and None in (self.edits[gear], self.facts.get(gear))):
            return ""  # it came or went with them
        stack = self._stack(self._latest(*gear))
        if key[0] == PLACE and stack and key[1] == self.facts.get((ACTIVE,)):
            return self._from_to(stack.name, self._place(self.facts.get(key)), self._place(self.edits[key]))
        return f"changed the loadout {codec.parse(self._latest(*loadout) or 'null')}"

    def _field(self, key: Key) -> str:
        name, usual = key[0], None if key[1:] else getattr(self.game.character_type(name=""), key[0])
        before, after = (codec.parse(text) if text else usual for text in (self.facts.get(key), self.edits[key]))
        if name == "portrait":
            return "Portrait changed"
        field = fields_of(self.game.character_type).get(name)
        label = field.label if field else sentence(name.replace("_", " "))
        if isinstance(field, Text) and field.longest > LONGEST_NAME:
            return _text_change(label, before or "", after or "", self.is_conflict)
        if parts := self.game.list_parts.get(name):
            pairs = zip(parts, before or (), after or (), strict=True)
            return "; ".join(
                self._from_to(f"{label} at {part}" + ":" * (not self.is_conflict), old, new)
                for part, old, new in pairs
                if old != new
            )
        if key[1:]:
            label = key[1] if name in self.game.level_fields else f"{label}, {key[1]}:"
        return self._from_to(label.removesuffix(":" * self.is_conflict), value_words(before), value_words(after))

    def _phrases(self, key: Key) -> Iterator[str]:
        before, after = self.facts.get(key), self.edits[key]
        if key[0] in (LEDGER, POINTS):
            yield from self._lines(key)
        elif key[0] == GEAR:
            yield from self._gear(self._stack(before), self._stack(after))
        elif key[0] in (PLACE, WANTED):
            yield self._arrangement(key)
        elif key[0] == LOADOUT and before and after:
            yield self._from_to("The loadout", codec.parse(before), codec.parse(after))
        elif key[0] == LOADOUT:
            yield f"{'deleted' if before else 'made'} the loadout {codec.parse(before or after or '')}"
        elif key[0] == ACTIVE:
            yield "turned to another loadout"
        else:
            yield self._field(key)

    def _height(self, text: str | None) -> int:
        level = codec.parse(text) if text else -1
        return self.game.level_words.get(level, 0) if isinstance(level, str) else int(level)

    def _level_warning(self) -> str:
        is_made = self._latest("making")
        is_earned = any(key[0] == "experience" for key in self.edits) or any(each.amount < 0 for each in self.points)
        levels = (key for key in self.edits if key[0] in self.game.level_fields)
        is_raised = any(self._height(self.edits[key]) > self._height(self.facts.get(key)) for key in levels)
        return (
            NOT_PAID if is_raised and not is_made and (not is_earned or any(each.was for each in self.points)) else ""
        )

    def _money_warning(self) -> str:
        if any(key[0] == LEDGER and key in self.facts for key in self.edits) and not self.is_conflict:
            return "the ledger is rewritten"
        if any(before and after and before.listed != after.listed for before, after in self.stacks):
            return "figures changed"
        gain = exact_sum(
            (after.price if after else ZERO) - (before.price if before else ZERO) for before, after in self.stacks
        )
        paid = -exact_sum(each.amount for each in self.lines)
        if gain > 0 and paid <= 0 and not self.is_conflict:
            return NOT_PAID
        if gain > paid > 0 and not self.is_conflict:
            return f"it is worth {money(gain)}"
        return "money added" if paid < 0 and not self.stacks else ""

    def wording(self) -> Wording:
        keys = sorted(self.edits, key=lambda key: (key[0] == POINTS, key[0] != LEDGER))
        phrases = list(dict.fromkeys(phrase for key in keys for phrase in self._phrases(key) if phrase))
        first = next((stack.name for pair in self.stacks for stack in pair if stack), "A record")
        return Wording(
            sentence("; ".join(phrases) or f"{first} is marked differently"),
            self._level_warning() or self._money_warning(),
        )
