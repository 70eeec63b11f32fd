"""What goes on a character's sheet, a packing list and the referee's pages, before any layout."""

from collections.abc import Sequence
from typing import NamedTuple

from haversack.rules.characters.character import Character
from haversack.rules.characters.settings import Settings
from haversack.rules.gear import loadouts
from haversack.rules.gear.inventory import USES, Inventory
from haversack.rules.gear.stack import Stack
from haversack.rules.interface.game import Game
from haversack.rules.packing.supplies import fighting_load
from haversack.rules.values.amounts import money, number
from haversack.rules.values.blocks import Block, Boxes, Cell, Column, Prose, Table, Tiles
from haversack.rules.values.ids import Id
from haversack.rules.values.working import Figure

INDENT = "\t"  # at the start of a cell, once for each container that it is in


class Page(NamedTuple):
    """Starts on a new page, and runs on to as many as it needs."""

    title: str
    subtitle: str
    blocks: Sequence[Block]
    portrait: bytes | None = None
    figures: Sequence[Figure] = ()


def place_of(inventory: Inventory, stack: Stack) -> str:
    holder = inventory.holder(stack)
    if holder is None:
        return USES[inventory.place(stack).use]
    return "Fitted" if inventory.is_fitted(stack) else "Packed"


def _gear_table(game: Game, character: Character, title: str, stored: bool) -> Table:
    carried = {gear.id for gear in character.inventory.carried}
    bulk = game.bulk_figures(character.inventory) if game.bulk_unit != game.unit else None
    rows: list[list[Cell]] = []
    for depth, gear in character.inventory.tree():
        if (gear.id in carried) != stored:
            words = gear.options + game.condition(gear)
            name = f"{INDENT * depth}{gear.name}" + (f" ({', '.join(words)})" if words else "")
            rows.append(
                [
                    name,
                    place_of(character.inventory, gear),
                    f"{number(gear.quantity)}",
                    money(gear.cost),
                    number(gear.weight),
                ]
            )
            if bulk is not None:
                rows[-1].append(number(bulk[gear.id]) if gear.id in bulk else "")
    columns = [Column("Item", 6), Column("Use", 1.1), Column("Qty", 0.8, True), Column("Cost", 1.3, True)]
    columns.append(Column(game.unit, 1, True))
    if bulk is not None:
        columns.append(Column(game.bulk_unit, 0.8, True))
    return Table(title, columns, rows, "Nothing carried.")


def character_page(game: Game, character: Character, settings: Settings, campaign: str = "") -> Page:
    load = game.load(character, settings)
    inventory = character.inventory
    heading = f"Gear: {inventory.active.name}" if len(inventory.loadouts) > 1 else "Gear"
    title = f"{heading} ({load.cost.text}, {load.weight.text})"
    blocks = [*game.sheet(character, settings), _gear_table(game, character, title, stored=False)]
    if (stored := _gear_table(game, character, "Stored", stored=True)).rows:
        blocks.append(stored)
    if load.problems:
        blocks.append(Prose("Broken rules", "\n".join(problem.sentence for problem in load.problems)))
    if character.notes.strip():
        blocks.append(Prose("Notes", character.notes.strip()))
    about = (
        game.title,
        campaign if campaign != game.title else "",
        character.player and f"played by {character.player}",
    )
    figures = (
        load.weight,
        *fighting_load(game, character, settings),
        *load.figures,
        Figure("Money", character.money, show=money),
    )
    return Page(character.name, " · ".join(filter(None, about)), blocks, character.portrait, figures)


def packing_list(game: Game, character: Character, loadout_id: Id, settings: Settings) -> Page:
    loadout = character.inventory.loadout(loadout_id)
    wanted = {gear.id for gear in loadout.wanted}
    ready = character.in_loadout(loadout_id)
    load, carried = game.load(ready, settings), {gear.id for gear in ready.inventory.carried}
    rows: list[list[Cell]] = [
        [
            Boxes(1),
            INDENT * depth + gear.described,
            place_of(ready.inventory, gear),
            number(gear.weight),
            money(gear.price) if gear.id in wanted else "",
        ]
        for depth, gear in ready.inventory.tree()
        if gear.id in carried or gear.id in wanted
    ]
    columns = (
        Column("", 0.4),
        Column("Item", 6),
        Column("Use", 1.2),
        Column(game.unit, 1, True),
        Column("To buy", 1.3, True),
    )
    to_buy = loadouts.shopping_total(loadout)
    left = Figure("Money left", character.money - to_buy.value, show=money)
    blocks: list[Block] = [Tiles((load.weight, to_buy, left)), Table("To pack", columns, rows, "Nothing.")]
    return Page(f"Packing list: {loadout.name}", f"{character.name} · {game.title}", blocks)


def party_page(game: Game, characters: Sequence[Character], settings: Settings, title: str) -> Page:
    lines = sorted(((*game.party_row(each, settings), each.name) for each in characters), key=lambda line: line[0])
    rows = [(name, *cells) for _, cells, name in lines]
    heading = "In order of acting" if any(order for order, _, _ in lines) else "The party"
    table = Table(heading, (Column("Name", 2.2), *game.party_columns), rows, "Nobody yet.")
    return Page(title, f"Party sheet · {game.title}", [table])


def reference_page(game: Game, settings: Settings, campaign: str) -> Page:
    return Page(f"{game.title} at the table", f"Rules reference · {campaign}", game.reference(settings))
