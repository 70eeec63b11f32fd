"""Characters and helpers that many tests share."""

import io
import json
from pathlib import Path

from msgspec.structs import replace
from pypdf import PdfReader

from haversack.exchange.character_file import read_character
from haversack.exchange.file_shape import game_of
from haversack.library import built_in
from haversack.rules.chance.throws import SeededDice
from haversack.rules.creation.opponents import generate
from haversack.rules.games.registry import game_named
from haversack.rules.gear import loadouts
from haversack.rules.gear.inventory import new_inventory
from haversack.rules.gear.kits import loose_kit
from haversack.rules.interface.creation import Book
from haversack.rules.values import codec

CAR_WARS, TWILIGHT, CITY = map(game_named, ("car-wars", "twilight-2000", "welcome-to-the-city"))
SAMPLES = Path(__file__).parent / "samples"
SAMPLED = 9  # characters in the Car Wars sample, opponents included
AWKWARD = "Żaneta Иванова 山田 <b>&"


def wields(item, **more):
    return {"item": item, "use": "wielded", **more}


def wears(item, **more):
    return {"item": item, "use": "worn", **more}


def carries(item, **more):
    return {"item": item, **more}


def typed(game, name, *gear, **more):
    return {"haversack": 1, "game": game.id, "name": name, "gear": list(gear), **more}


NOWAK = {"STR": 7, "CON": 4, "AGL": 9, "INT": 5, "EDU": 4, "CHA": 3}
FILES = {
    "dog-boy": typed(
        CAR_WARS,
        "Dog Boy",
        wields("Replica Sword"),
        wears("Armor D", tech_level=7, lighten=3),
        wields("Shield I"),
        skills={"Blades": 3},
    ),
    "jones": typed(CAR_WARS, "Jones", wields("Hatchet"), wears("Body Armor"), skills={"Blades": 0}),
    "mei": typed(CAR_WARS, "Mei", wields("Nunchaku"), wears("Armor E"), skills={"Martial Arts": 2}),
    "ripper": typed(CAR_WARS, "Ripper", wields("Chainsaw"), wears("Armor G", tech_level=4), skills={"Blades": 1}),
    "pike": typed(
        CAR_WARS, "Pike", wields("Replica Spear"), wears("Armor B"), wields("Shield H"), skills={"Blades": 1}
    ),
    "deputy": typed(CAR_WARS, "Deputy", wields("Heavy Pistol"), skills={"Handgunner": 2}),
    "sergeant": typed(
        TWILIGHT,
        "Sergeant Nowak",
        wields(".357 Magnum"),
        wears("Kevlar Vest"),
        attributes=NOWAK,
        skills={"Small Arms (Pistol)": 5, "Mechanic": 8},
    ),
    "thug": typed(
        CITY,
        "Thug",
        wields("Pistol"),
        traits={"Mental": 2, "Physical": 3, "Social": 1},
        abilities={"Firearms": "Trained"},
    ),
    "inspector": typed(
        CITY,
        "Inspector",
        wears("Leather Jacket"),
        wears("Stab Vest"),
        traits={"Mental": 2, "Physical": 2, "Social": 1},
        abilities={"Dodge": "Novice"},
        damage_rank=2,
    ),
}


def write(name, data):
    Path(name).write_text(json.dumps(data), encoding="utf-8")
    return name


def write_cast():
    for name, data in FILES.items():
        write(f"{name}.json", data)


def catalog(game, settings=None):
    return built_in.catalog(game, settings or game.settings_type())


def made(data):
    data = codec.parse(json.dumps(FILES[data] if isinstance(data, str) else data))
    game = game_of(data)
    return read_character(data, catalog(game), game.settings_type())


def pedestrian(*gear, name="Walker", **more):
    return made(typed(CAR_WARS, name, *gear, **more))


def soldier(*gear, name="Private", attributes=None, **more):
    return made(typed(TWILIGHT, name, *gear, attributes=NOWAK | (attributes or {}), **more))


def worker(*gear, name="Hand", physical=2, **more):
    return made(typed(CITY, name, *gear, traits={"Mental": 2, "Physical": physical, "Social": 1}, **more))


def new_stack(name, game=CAR_WARS, **more):
    return game.new_stack(catalog(game).find(name), game.settings_type(), **more)


def gear_named(character, name):
    return next(gear for gear in character.inventory.stacks if gear.item.name == name)


def loadout_named(character, name):
    return next(loadout for loadout in character.inventory.loadouts if loadout.name == name)


def with_only(character, stacks, game=CAR_WARS):
    """Using these stacks, and owning nothing else."""
    kit = loose_kit("Kit", ((stack, game.usual_use(stack)) for stack in stacks))
    return character.having(new_inventory(kit.stacks, kit.places))


def layout(inventory, loadout_id=None):
    """What a loadout has and where, with no ids, so that two inventories can be compared."""
    equipped = loadouts.as_equipped(inventory, loadout_id or inventory.active_id)
    return [(depth, equipped.place(stack).use, replace(stack, id=0)) for depth, stack in equipped.tree()]


def pdf_pages(source):
    reader = PdfReader(io.BytesIO(source if isinstance(source, bytes) else Path(source).read_bytes()))
    return [" ".join(page.extract_text().split()) for page in reader.pages]


def picture(size=(40, 50), kind="PNG"):
    from PIL import Image

    saved = io.BytesIO()
    Image.new("RGB", size, "teal").save(saved, kind)
    return saved.getvalue()


def of_kind(game, name, number, seed, settings=None):
    (kind,) = (each for each in built_in.opponent_kinds(game) if each.name == name)
    settings = settings or game.settings_type()
    return generate(game, kind, number, catalog(game, settings), settings, SeededDice(seed))


def book(game, settings=None):
    settings = settings or game.settings_type()
    entries = [each for kind in game.book_records for each in built_in.book_entries(game, kind)]
    kits = [each.kit for each in built_in.kits(game, settings, catalog(game, settings))]
    return Book(settings, catalog(game, settings), built_in.character_types(game), kits, entries)
