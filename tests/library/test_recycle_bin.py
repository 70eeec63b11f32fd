"""What is deleted waits in the bin, and one campaign that can't be read doesn't shut out the others."""

import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from haversack.library import campaigns, fights, recycle_bin, sharing
from haversack.library.library import Library, Unavailable
from haversack.rules.values.errors import Refused
from tests.cast import CAR_WARS, CITY
from tests.table import everyone

TABLES = ("campaign", "character", "ledger_page", "portrait", "catalog_item", "record", "log_entry")


def every_row(library):
    return {table: library.rows(table) for table in TABLES}


@pytest.fixture
def campaign(library):
    campaign = sharing.add_sample(library, CAR_WARS)
    fight_id = fights.new_fight(library, campaign, "Brawl")
    fights.join(library, campaign, fight_id, everyone(library, campaign))
    return campaign


@pytest.fixture
def who(library, campaign):
    return campaigns.named_character(library, "Dog Boy").id


@pytest.mark.parametrize("kind", ["character", "campaign"])
def test_what_is_deleted_comes_back_whole_after_a_restart(library, campaign, who, kind):
    before = every_row(library)
    recycle_bin.delete(library, kind, who if kind == "character" else campaign.id)
    with closing(Library(library.path)) as again:
        assert who not in [each.id for each in again.roster()]
        with pytest.raises(Refused, match="no longer in the library"):
            again.edit(who, "", lambda character: character)
        (binned,) = recycle_bin.contents(again)
        assert (
            binned.name == recycle_bin.restore(again, binned) == ("Dog Boy" if kind == "character" else campaign.name)
        )
        assert (every_row(again), recycle_bin.contents(again)) == (before, [])


def test_a_deleted_name_is_free_and_the_restored_one_gets_a_number(library, campaign, who):
    recycle_bin.delete(library, "character", who)
    new = campaigns.add_character(library, campaign, CAR_WARS.new_character("Dog Boy", campaign.settings))
    recycle_bin.restore(library, recycle_bin.contents(library)[0])
    assert (library.character(new).name, library.character(who).name) == ("Dog Boy", "Dog Boy (2)")
    library.undo()
    assert [each.name for each in recycle_bin.contents(library)] == ["Dog Boy"]


def test_a_character_brings_their_deleted_campaign_back(library, campaign, who):
    recycle_bin.delete(library, "character", who)
    recycle_bin.delete(library, "campaign", campaign.id)
    campaigns.save_campaign(library, campaign.name, CITY)
    assert [each.kind for each in recycle_bin.contents(library)] == ["campaign", "character"]
    recycle_bin.restore(library, recycle_bin.contents(library)[1])
    assert library.campaign_of(who).name == f"{campaign.name} (2)"


def test_a_deleted_campaign_is_not_revived_by_a_late_change(library, campaign):
    recycle_bin.delete(library, "campaign", campaign.id)
    with pytest.raises(Refused, match="no longer in the library"):
        campaigns.save_campaign(library, "Renamed", CAR_WARS, campaign.settings, campaign.id)


def test_deleting_for_good_leaves_no_row_and_can_be_undone(library, campaign):
    recycle_bin.delete(library, "campaign", campaign.id)
    before, (binned,) = every_row(library), recycle_bin.contents(library)
    recycle_bin.delete_for_good(library, binned)
    assert every_row(library) == {table: [] for table in TABLES}
    with pytest.raises(Refused, match="no longer in the bin"):
        recycle_bin.restore(library, binned)
    library.undo()
    assert every_row(library) == before


def test_what_another_window_has_restored_is_not_deleted_for_good(library, who):
    recycle_bin.delete(library, "character", who)
    (binned,) = recycle_bin.contents(library)
    recycle_bin.restore(library, binned)
    with pytest.raises(Refused, match="no longer in the bin"):
        recycle_bin.delete_for_good(library, binned)


@pytest.mark.parametrize(("change", "cause"), [("game = 'ogre'", "doesn't know"), ("document = '['", "damaged entry")])
def test_a_campaign_that_cannot_be_read_is_alone_unavailable(run, library, campaign, change, cause):
    other = sharing.add_sample(library, CITY)
    with closing(sqlite3.connect(library.path)) as database, database:
        database.execute(f"UPDATE campaign SET {change} WHERE id = ?", [campaign.id])
    assert library.campaigns() == [other]
    assert [each.name for each in library.every_campaign() if isinstance(each, Unavailable)] == [campaign.name]
    assert {each["campaign"] for each in run("list --json").json} == {other.name}
    with pytest.raises(Refused, match=cause):
        campaigns.named_campaign(library, campaign.name)
    with pytest.raises(Refused, match="already a campaign"):
        campaigns.save_campaign(library, campaign.name, CITY)


def test_wounds_taken_in_a_fight_while_deleted_stay_in_the_fight(library, campaign, who):
    (fight_id,) = library.record_names(campaign, CAR_WARS.fight_records)
    recycle_bin.delete(library, "character", who)

    def dog_boy(fight):
        return next(each for each in fight.fighters if each.name == "Dog Boy")

    def wound(fight, dice):
        return fight.change(dog_boy(fight).id, character=replace(dog_boy(fight).character, wounds=2))

    fights.play(library, campaign, fight_id, "Wound", wound)
    recycle_bin.restore(library, recycle_bin.contents(library)[0])
    assert (
        dog_boy(fights.open_fight(library, campaign, fight_id)).character.wounds,
        library.character(who).wounds,
    ) == (2, 0)
