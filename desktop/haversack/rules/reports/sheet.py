"""What goes on a character's sheet, a packing list and the referee's pages, before any layout."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from haversack.rules.characters.character import USES, Character, Gear, Settings
from haversack.rules.gear import inventory, loadouts
from haversack.rules.interface.game import AnyGame
from haversack.rules.values.amounts import money, number
from haversack.rules.values.blocks import Block, Boxes, Cell, Column, Prose, Table, Tiles
from haversack.rules.values.working import Figure

INDENT = "\t"  # at the start of a cell, once for each container that it is in


class Page(NamedTuple):
    """Starts on a new page, and runs on to as many as it needs."""

    title: str
    subtitle: str
    blocks: Sequence[Block]
    portrait: bytes | None = None
    figures: Sequence[Figure] = ()


def place_of(character: Character[Any], gear: Gear[Any]) -> str:
    if gear.inside is None:
        return USES[gear.use]
    return "Packed" if character.owned(gear.inside).item.kind == "container" else "Fixed"


def _gear_table(game: AnyGame, character: Character[Any], title: str, stored: bool) -> Table:
    carried = {gear.id for gear in character.carried()}
    bulk = game.bulk_figures(character) if game.bulk_unit != game.unit else None
    rows: list[list[Cell]] = []
    for depth, gear in character.tree():
        if (gear.id in carried) != stored:
            words = inventory.options(gear, game.unit) + game.condition(gear)
            name = f"{INDENT * depth}{gear.name}" + (f" ({', '.join(words)})" if words else "")
            rows.append([name, place_of(character, gear), f"{gear.quantity:,}", money(gear.cost), number(gear.weight)])
            if bulk is not None:
                rows[-1].append(number(bulk[gear.id]) if gear.id in bulk else "")
    columns = [Column("Item", 6), Column("Use", 1.1), Column("Qty", 0.8, True), Column("Cost", 1.3, True)]
    columns += [Column(game.unit, 1, True), *[Column(game.bulk_unit, 0.8, True)] * (bulk is not None)]
    return Table(title, columns, rows, "Nothing carried.")


def character_page(game: AnyGame, character: Character[Any], settings: Settings, campaign: str = "") -> Page:
    load = game.load(character, settings)
    several = len(character.loadouts) > 1
    title = f"Gear{f': {character.active_loadout}' * several} ({load.cost.text}, {load.weight.text})"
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
    figures = (load.weight, *load.figures, Figure("Money", character.money, show=money))
    return Page(character.name, " · ".join(filter(None, about)), blocks, character.portrait, figures)


def packing_list(game: AnyGame, character: Character[Any], name: str, settings: Settings) -> Page:
    wanted = {gear.id for gear in loadouts.named(character, name).wanted}
    ready = loadouts.as_equipped(character, name)
    load, carried = game.load(ready, settings), {gear.id for gear in ready.carried()}
    rows: list[list[Cell]] = [
        [
            Boxes(1),
            INDENT * depth + inventory.described(gear, game.unit),
            place_of(ready, gear),
            number(gear.weight),
            money(gear.cost + inventory.load_cost(gear)) if gear.id in wanted else "",
        ]
        for depth, gear in ready.tree()
        if gear.id in carried or gear.id in wanted
    ]
    columns = (
        Column("", 0.4),
        Column("Item", 6),
        Column("Use", 1.2),
        Column(game.unit, 1, True),
        Column("To buy", 1.3, True),
    )
    to_buy = loadouts.shopping_total(character, name)
    left = Figure("Money left", character.money - to_buy.value, show=money)
    blocks: list[Block] = [Tiles((load.weight, to_buy, left)), Table("To pack", columns, rows, "Nothing.")]
    return Page(f"Packing list: {name}", f"{character.name} · {game.title}", blocks)


def party_page(game: AnyGame, characters: Sequence[Character[Any]], settings: Settings, title: str) -> Page:
    lines = sorted(((*game.party_row(each, settings), each.name) for each in characters), key=lambda line: line[0])
    rows = [(name, *cells) for _, cells, name in lines]
    heading = "In order of acting" if any(order for order, _, _ in lines) else "The party"
    table = Table(heading, (Column("Name", 2.2), *game.party_columns), rows, "Nobody yet.")
    return Page(title, f"Party sheet · {game.title}", [table])


def reference_page(game: AnyGame, settings: Settings, campaign: str) -> Page:
    return Page(f"{game.title} at the table", f"Rules reference · {campaign}", game.reference(settings))
