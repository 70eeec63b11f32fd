"""Joining a fight, and attacking in one."""

from functools import partial

from haversack.library import fights
from haversack.library.library import Listing
from haversack.rules.chance.throws import NarratedDice, Thrower
from haversack.rules.characters.character import Character
from haversack.rules.fighting.attack import Attack
from haversack.rules.fighting.fight import MOST_FIGHTERS, Fight, Fighter
from haversack.rules.values.fields import Whole
from haversack.rules.values.ids import Id
from haversack.ui.fighting.attack_panel import AttackPanel, Meeting
from haversack.ui.fighting.calculator import SIZE
from haversack.ui.fighting.opponents import SidePicker
from haversack.ui.parts.commands import Button, Command, button, guarded
from haversack.ui.parts.dialogs import Dialog
from haversack.ui.parts.editors import Combo
from haversack.ui.parts.form import Form
from haversack.ui.parts.layout import Label, Line, captioned, card, row
from haversack.ui.parts.row_contents import Col
from haversack.ui.parts.rows import Rows
from haversack.ui.view import CampaignView


class AddFighters(Dialog):
    def __init__(self, view: CampaignView, fight_id: str) -> None:
        super().__init__(view, "Add fighters", (520, 480))
        self.view, self.fight_id = view, fight_id
        columns: list[Col[Listing]] = [
            Col("Character", lambda each: each.name),
            Col("Player", lambda each: each.player),
        ]
        self.rows = Rows("Characters", columns, empty="Every saved character is in the fight.", many=True)
        self.join = Command(self, "Add the selected", lambda: self._add_saved(self.rows.selected))
        self.everyone = Command(self, "Add them all", lambda: self._add_saved(list(self.rows.items)))
        self.rows.opened.connect(self.join.trigger)
        self.rows.chosen.connect(self._follow)
        self.opponent = SidePicker(
            view.session, view.campaign, "Opponent", avoid=[each.id for each in view.session.roster]
        )
        self.form = Form({"copies": Whole("Copies", 1, MOST_FIGHTERS)})
        self.form.set({"copies": 1})
        self.news = Line("", "muted")
        saved = Label("Wounds and spent ammunition are written back to them.", "muted", wrap=True)
        copies = Label("Copies live only in this fight.", "muted", wrap=True)
        self.lay_out(
            (card("Saved characters", saved, self.rows, row(None, Button(self.everyone), Button(self.join))), 1),
            card("Opponents", copies, self.opponent, row((self.form, 1), button(self, "Add copies", self._add_copies))),
            buttons=((self.news, 1),),
        )
        self._list()
        self.open()

    def _list(self) -> None:
        session, campaign = self.view.session, self.view.campaign
        fighters = session.library.record(campaign.game.fight_records, self.fight_id).fighters
        present = {each.saved_as for each in fighters}
        self.rows.show_items(
            [each for each in session.roster if each.campaign_id == campaign.id and each.id not in present]
        )
        self.news.setText(f"In the fight: {', '.join(each.name for each in fighters) or 'nobody yet'}")
        self._follow()

    def _follow(self) -> None:
        self.join.unless("" if self.rows.selected else "Select a character first.")
        self.everyone.unless("" if self.rows.items else "There is nobody left to add.")

    def _add(self, newcomers: list[tuple[Character, str | None]]) -> None:
        with self.view.session.changing() as library:
            fights.join(library, self.view.campaign, self.fight_id, newcomers)
        self.problem.say("")
        self._list()

    def _add_saved(self, listings: list[Listing]) -> None:
        self._add([(self.view.session.library.character(each.id), each.id) for each in listings])

    def _add_copies(self) -> None:
        self._add([(self.opponent.character, None)] * self.form.values()["copies"])


class FightAttack(Dialog):
    def __init__(self, view: CampaignView, fight_id: str, attacker_id: Id) -> None:
        self.view, self.fight_id, self.attacker_id, self.rules = view, fight_id, attacker_id, view.game.fights
        fight = fights.open_fight(view.session.library, view.campaign, fight_id)
        attacker = fight.fighter(attacker_id)
        super().__init__(view, f"{attacker.name} attacks", (860, 400) if self.rules.declares else SIZE)
        others = [each for each in fight.fighters if each.id != attacker_id]
        self.target = Combo("Target", {each.id: each.name for each in others}, 24)
        # Saved characters mostly fight copies, and copies fight saved characters.
        self.target.choose(
            min(others, key=lambda each: (self.rules.is_down(each), bool(each.saved_as) == bool(attacker.saved_as))).id
        )
        self.target.currentIndexChanged.connect(self._meet)
        view.session.changed.connect(self._meet)
        self.panel = AttackPanel(view.session, view.campaign, self.rules.tracked, not self.rules.declares)
        self.panel.dice.applied.connect(self.accept)
        self.declare = Command(self, "Declare", self._declare)
        self.panel.recalculated.connect(lambda: self.declare.unless(self.panel.fault))
        head = row(Label(attacker.name[:60], "heading"), captioned("attacks", self.target), None)
        self.lay_out(head, (self.panel, 1), ok=Button(self.declare, "primary") if self.rules.declares else None)
        self._meet()
        self.open()

    def _prepared(self, fight: Fight, attack: Attack) -> tuple[Fight, Fighter, Fighter, Attack]:
        sides = fight.fighter(self.attacker_id), fight.fighter(self.target.require())
        return fight, *sides, self.rules.prepared(fight, *sides, attack, self.view.settings)

    def _step(self, attack: Attack, fight: Fight, dice: Thrower) -> Fight:
        fight, attacker, defender, attack = self._prepared(fight, attack)
        return self.rules.attack(fight, attacker, defender, attack, self.view.settings, dice)

    def _apply(self, attack: Attack, dice: NarratedDice | None) -> None:
        with self.view.session.changing() as library:
            fights.play(
                library, self.view.campaign, self.fight_id, self.windowTitle(), partial(self._step, attack), dice
            )

    def _meet(self) -> None:
        with guarded(self):
            fight = fights.open_fight(self.view.session.library, self.view.campaign, self.fight_id)
            self.panel.meet(
                Meeting(
                    fight.fighter(self.attacker_id).character,
                    fight.fighter(self.target.require()).character,
                    lambda attack, dice: self._step(attack, fight, dice),
                    self._apply,
                    prepare=lambda attack: self._prepared(fight, attack)[-1],
                )
            )

    def _declare(self) -> None:
        assert self.panel.attack
        self._apply(self.panel.attack, None)
        self.accept()
