from contextlib import suppress
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from haversack.rules.gear import ammunition, inventory, loadouts
from haversack.rules.gear.item import Item, price
from haversack.rules.interface.validation import checked_character
from haversack.rules.values.errors import Refused
from tests.cast import CAR_WARS, TWILIGHT, carries, gear_named, new_gear, pedestrian, soldier, wears, wields

RULES = CAR_WARS.settings_type()


def test_200_items_of_a_tenth_of_a_pound_weigh_exactly_20():
    load = CAR_WARS.load(pedestrian(*(carries(f"Bolt {n}", cost=0, weight=0.1) for n in range(200))), RULES)
    assert (load.weight.value, load.facts["encumbrance_level"]) == (20, 0)


def test_owning_ten_and_buying_two_more_costs_two():
    after = inventory.buy(
        pedestrian(carries("Gas Mask", quantity=10), money=100), new_gear("Gas Mask", quantity=2), "lb"
    )
    assert (after.money, [gear.quantity for gear in after.gear]) == (40, [12])


def test_a_purchase_beyond_the_purse_counts_its_shots():
    with pytest.raises(Refused, match=r"costs \$108: \$8 short"):
        inventory.buy(pedestrian(money=100), new_gear("Heavy Pistol"), "lb")


def test_a_percentage_rule():
    radio = Item(
        name="Radio", cost=F(200), weight=F(4), tech_level=8, tech_rule="percent", cost_step=F(-10), weight_step=F(25)
    )
    cost, weight, _ = price(radio, "lb", 6)
    assert (cost.value, weight.value, cost.explained) == (160, 6, "Radio $200; Tech level 6, not 8 -$40")


def test_selling_a_container_spills_it_and_giving_one_does_not():
    owner = pedestrian(wears("Backpack", contents=[carries("Knife", quantity=2)]))
    sold = inventory.sell(owner, 1, 1, 25, "lb")
    assert (sold.money, [(gear.label, gear.inside) for gear in sold.gear]) == (10, [("2 × Knife", None)])
    giver, taker = inventory.give(owner, pedestrian(carries("Axe")), 1, 1, "lb")
    assert not giver.gear
    assert [gear.label for gear in taker.contents(gear_named(taker, "Backpack").id)] == ["2 × Knife"]


def test_a_container_cannot_hold_itself():
    owner = pedestrian(wears("Backpack", contents=[carries("Battle Vest")]))
    with pytest.raises(Refused, match="inside itself"):
        inventory.pack(owner, 1, 2)


def test_rounds_keep_their_weight_from_box_to_magazine_to_gun():
    owner = soldier(wields("M16A2", spent=30), carries("M16 Magazine", spent=30), carries("5.56mm Round", quantity=40))
    weight = TWILIGHT.load(owner, TWILIGHT.settings_type()).weight.value
    owner = ammunition.reload(ammunition.reload(owner, 2), 1)
    assert (owner.owned(1).rounds, owner.owned(2).rounds, owner.owned(3).quantity) == (30, 0, 10)
    assert TWILIGHT.load(owner, TWILIGHT.settings_type()).weight.value == weight


def test_a_loadouts_shopping_list_is_bought_whole_or_not_at_all():
    owner = loadouts.create(pedestrian(wields("Knife"), money=240), "Raid")
    owner = loadouts.want(
        loadouts.want(owner, "Raid", new_gear("Replica Sword", use="wielded")), "Raid", new_gear("Backpack")
    )
    with pytest.raises(Refused, match=r"\$1 short"):
        loadouts.buy_all(inventory.record(owner, F(-1), "Toll"), "Raid", "lb")
    bought = loadouts.buy_all(owner, "Raid", "lb")
    assert (bought.money, [gear.name for gear in bought.carried()]) == (0, ["Knife"])
    assert [gear.name for gear in loadouts.activate(bought, "Raid").carried()] == ["Replica Sword", "Backpack"]


def test_a_kit_uses_what_is_owned():
    kit = loadouts.as_kit(pedestrian(wields("Axe"), carries("Knife", quantity=3)), "Everyday", "Logger")
    taker, name = loadouts.from_kit(pedestrian(carries("Knife", use="stored")), kit)
    assert [gear.label for gear in loadouts.named(taker, name).wanted] == ["Axe", "2 × Knife"]


STOCK = ["Backpack", "Knife", "Rifle", "Bowie Knife", "Armor B"]
STEPS = st.tuples(
    st.integers(0, 11),
    st.integers(0, 50),
    st.integers(0, 50),
    st.sampled_from(["wielded", "worn", "carried", "stored"]),
)


@given(st.lists(STEPS, max_size=40))
def test_any_sequence_of_actions_leaves_a_sound_character_and_balanced_books(steps):
    owner = loadouts.create(pedestrian(wears("Backpack"), carries("Knife", quantity=3), money=2000), "Raid", "Everyday")

    def worth(character):
        return character.money + sum(gear.cost for gear in character.gear)

    start = worth(owner)
    for kind, one, two, use in steps:
        name = owner.loadouts[two % 2].name
        ids = [gear.id for gear in loadouts.as_equipped(owner, name).gear] or [0]
        first, second = ids[one % len(ids)], ids[two % len(ids)]
        item = new_gear(STOCK[one % 5], quantity=1 + two % 2)
        item = replace(item, spent=item.item.shots)
        actions = [
            (inventory.buy, item, "lb"),
            (inventory.buy, item, "lb"),
            (inventory.sell, first, 1, 100, "lb"),
            (inventory.put, first, use),
            (inventory.pack, first, second),
            (inventory.split, first, 1),
            (loadouts.activate, name),
            (loadouts.want, name, item),
            (loadouts.unwant, name, first),
            (loadouts.place, name, first, use),
            (loadouts.pack, name, first, second),
            (loadouts.buy_all, name, "lb"),
        ]
        with suppress(Refused):
            owner = actions[kind][0](owner, *actions[kind][1:])
        assert worth(owner) == start
        for loadout in owner.loadouts:
            checked_character(CAR_WARS, loadouts.as_equipped(owner, loadout.name), RULES)
