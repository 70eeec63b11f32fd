"""A long campaign in the real window: a laden character, a long fight, and a crowd."""

import sys
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from statistics import median

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from haversack.exchange import files
from haversack.exchange.campaign_file import campaign_data
from haversack.library import campaigns, fights, sharing
from haversack.library.fights import Newcomer
from haversack.library.library import Library
from haversack.rules.chance.dice import TWO_D6
from haversack.rules.chance.throws import SeededDice
from haversack.rules.characters import trade
from haversack.rules.fighting import sides
from haversack.rules.gear.stack import Stack
from tests.cast import CAR_WARS
from tests.ui.driver import Driver
from tools.benchmark.libraries import USUAL, build, items
from tools.benchmark.report import at_most, line, shown, timed
from tools.benchmark.window import FOLLOWING, one_round, painted, peak_mib

FIGHTERS, LATE_TURN, MOVES = 40, 200, 500


def _laden(character):
    for item in items(200):
        character = trade.receive(character, Stack(listed=item))
    while len(character.ledger.lines) < 5000:
        character = trade.add_to_ledger(character, Fraction(1), "Wages")
    return character


def laden(folder):
    path = build(folder / "laden.sqlite", USUAL)
    with closing(Library(path)) as library:
        library.edit(campaigns.named_character(library, "Dog Boy").id, "", _laden)
    driver = Driver(path)
    driver.tab("Gear")
    rounds = [one_round(driver) for _ in range(45)]
    driver.quit()
    for work in ("Buy", "Move", "Undo", FOLLOWING):
        taken = median(each[work] for each in rounds)
        line(f"{work}, with 200 items and 5,000 ledger lines", shown(taken), "", "", "within 16 ms", taken <= 0.016)


def _fight(path, turns):
    """Everyone has passed in every turn before the last, so its log is as long as such a fight's would be."""
    with closing(Library(path)) as library:
        campaign = sharing.add_sample(library, CAR_WARS)
        rules, settings = CAR_WARS.fights, campaign.settings
        samples = list(library.characters(campaign.id).values())
        fight_id = fights.new_fight(library, campaign, "Riot")
        fights.join(
            library,
            campaign,
            fight_id,
            [Newcomer(samples[n % len(samples)], None, *(("theirs", 24) if n % 2 else ())) for n in range(FIGHTERS)],
        )

        def advance(fight, dice):
            return rules.next_turn(fight, settings, dice)

        def wait(fight, dice):
            return rules.move(fight, sides.up_next(rules, fight, settings).id, ("pass",), settings).do(fight, dice)

        for turn in range(1, turns + 1):
            fights.play(library, campaign, fight_id, "", advance)
            for _ in range(FIGHTERS if turn < turns else 0):
                fights.play(library, campaign, fight_id, "", wait)
    return path


def _moves(path, count):
    """The time of each pass, chosen from the tracker's menu."""
    driver = Driver(path)
    driver.menu("Campaign", "Open the campaign")
    driver.tab("Fights")
    times = []
    for done in range(count):
        if done and done % FIGHTERS == 0:
            driver.click("Next turn")
        menu = driver.button("Other actions").menu()
        menu.popup(driver.window.pos())
        place = menu.actionGeometry(next(each for each in menu.actions() if each.text().startswith("Pass"))).center()
        QApplication.processEvents()
        times.append(
            painted(lambda menu=menu, place=place: QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=place))
        )
        driver.settle()
    driver.quit()
    return times


def long_fight(folder):
    first, late = _fight(folder / "first.sqlite", 1), _fight(folder / "late.sqlite", LATE_TURN)
    baseline, measured = (median(_moves(path, FIGHTERS - 1)) for path in (first, late))
    at_most("A move at turn 200 of a fight of 40, against turn 1", measured, baseline, 1.5)
    if peak := peak_mib([sys.executable, "-m", __name__, _fight(folder / "memory.sqlite", LATE_TURN)]):
        line(f"Peak memory over {MOVES} such moves", f"{peak:.0f} MiB", "", "", "under 300 MiB", peak < 300)


def _crowd(folder, count, attempt):
    path = folder / f"crowd-{count}.json"
    if not path.exists():
        with closing(Library(folder / f"crowd-{count}.sqlite")) as library:
            whole = sharing.bundle(library, sharing.add_sample(library, CAR_WARS), whole=True)
        samples = [replace(each, portrait=None, id="") for each in whole.characters.values() if not each.opponent]
        crowd = {str(n): replace(samples[n % len(samples)], name=f"Extra {n}") for n in range(count)}
        files.write(path, files.json_text(campaign_data(whole._replace(characters=crowd))))
    driver = Driver(folder / f"crowd-{count}-{attempt}.sqlite")
    importing = timed(lambda: driver.drop(path))
    assert len(driver.session.roster) == count
    driver.tab("House rules")
    driver.open("Extra 0")
    driver.menu("Campaign", "Open the campaign")  # a new page, whose Party tab is yet to be made
    party = painted(lambda: driver.tab("Party"))
    driver.quit()
    return importing, party


def crowd(folder):
    many, few = (
        list(map(median, zip(*(_crowd(folder, count, attempt) for attempt in range(3)), strict=True)))
        for count in (2000, 200)
    )
    at_most("Importing 2,000 characters, against 200", many[0], few[0], 11)
    at_most("Opening their Party tab", many[1], few[1], 2)


def _dice_record(path, count):
    with closing(Library(path)) as library, library.action("Build"):
        campaign = sharing.add_sample(library, CAR_WARS)
        for seed in range(count):
            dice = SeededDice(seed)
            dice.roll("To hit", TWO_D6)
            fights.record_roll(library, campaign, dice)
    driver = Driver(path)
    driver.menu("Campaign", "Open the campaign")
    driver.tab("Dice")
    taken = median(painted(driver.session.refresh) for _ in range(15))
    driver.quit()
    return taken


def dice_record(folder):
    many, few = (_dice_record(folder / f"dice-{count}.sqlite", count) for count in (20_000, 200))
    line("Refreshing a dice record of 20,000, against 200", shown(many), shown(few), "", "within 16 ms", many <= 0.016)


if __name__ == "__main__":  # the process whose memory is measured
    application = QApplication([])
    _moves(Path(sys.argv[1]), MOVES)
