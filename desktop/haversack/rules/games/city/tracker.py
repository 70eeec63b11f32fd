"""A fight in the City: everyone declares, then it all happens at once."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Literal

from msgspec.structs import replace

from haversack.rules.chance.distribution import Distribution, certainly
from haversack.rules.chance.throws import Thrower, outcomes
from haversack.rules.fighting.attack import BARE_HANDS
from haversack.rules.fighting.fight import Fight, FightColumn, Fighter, FightRules, Move
from haversack.rules.fighting.log import TURN_BEGINS
from haversack.rules.games.city import combat, phrases
from haversack.rules.games.city.model import LAST_RANK, CityAttack, CityRules, Worker
from haversack.rules.values.blocks import Bars
from haversack.rules.values.errors import Refused
from haversack.rules.values.ids import NO_ID, Id

Plan = Literal["", "attack", "opt out", "other"]


class CityFighter(Fighter[Worker], frozen=True, kw_only=True):
    lost: dict[str, int] = {}  # noqa: RUF012 (dice of each Trait, paid to act first)
    plan: Plan = ""
    attack: CityAttack | None = None
    target: Id = NO_ID
    dodge_bonus: bool = False


CityFight = Fight[CityFighter]


def _check_up(fighter: CityFighter) -> None:
    if fighter.character.damage_rank == LAST_RANK:
        raise Refused(f"{fighter.name} is at rank 6 and can't act.")


def _lost(fighter: CityFighter, ability: str, rules: CityRules) -> int:
    trait = combat.trait_of(fighter.character, ability, rules)
    return min(fighter.lost.get(trait, 0), fighter.character.traits[trait] - 1)


def _filled(attacker: CityFighter, defender: CityFighter, attack: CityAttack, rules: CityRules) -> CityAttack:
    ability = combat.weapon_of(attacker.character, attack.weapon, rules).ability
    return replace(
        attack,
        dice_lost=_lost(attacker, ability, rules),
        opt_out=defender.plan == "opt out",
        dodge_bonus_die=defender.dodge_bonus,
        dodge_dice_lost=_lost(defender, "Dodge", rules),
    )


def _wave(fight: CityFight, first: bool, rules: CityRules) -> list[tuple[CityFighter, combat.Setup]]:
    """The attacks of those who act first, or of everyone else, by fighters who are still up."""
    found = []
    for each in fight.fighters:
        if each.attack and each.attack.act_first == first and each.character.damage_rank < LAST_RANK:
            target = fight.fighter(each.target)
            attack = _filled(each, target, each.attack, rules)
            found.append((each, combat.set_up(each.character, target.character, attack, rules)))
    return found


def _undeclared(fighter: CityFighter) -> CityFighter:
    return replace(fighter, plan="", attack=None, target=NO_ID, dodge_bonus=False)


def _plan_words(fight: CityFight, fighter: CityFighter) -> str:
    if fighter.attack is None:
        words = {"opt out": "Opts out", "other": "Something else"}.get(fighter.plan, "—")
        return f"{words}, bonus die" if fighter.dodge_bonus else words
    words = f"Attacks {fight.fighter(fighter.target).name}"
    if fighter.attack.act_first:
        words += ", first"
    return f"{words}, bonus die" if fighter.attack.bonus_die else words


def _declare(fighter: CityFighter, plan: Plan, bonus: bool, fight: CityFight, dice: Thrower) -> CityFight:
    _check_up(fighter)
    dice.tell(phrases.DECLARES_OTHER, who=fighter.name, opts_out=plan == "opt out", bonus_die=bonus)
    return fight.change(fighter.id, plan=plan, attack=None, dodge_bonus=bonus)


def _struck(ranks: Distribution[int], attacks: Sequence[Distribution[int]]) -> Distribution[int]:
    """Ranks after hits that land together."""

    def gathered(attack: Distribution[int], hits: tuple[int, ...]) -> Distribution[tuple[int, ...]]:
        # Only the first few hits of one rank can matter, so a crowd doesn't multiply the cases.
        return attack.then(lambda hit: certainly(tuple(sorted((*hits, hit))) if hit and hits.count(hit) < 2 else hits))

    together: Distribution[tuple[int, ...]] = certainly(())
    for attack in attacks:
        together = together.then(partial(gathered, attack))
    return ranks.then(lambda rank: together.then(lambda hits: certainly(combat.after_hits(rank, hits))))


def _hit_ranks(setup: combat.Setup, attacker: Distribution[int]) -> Distribution[int]:
    ranks = outcomes(lambda dice: setup.roll(dice) or 0)
    return attacker.then(lambda rank: ranks if rank < LAST_RANK else certainly(0))


class CityFights(FightRules[CityFighter, CityRules, CityAttack]):
    fighter_type = CityFighter
    columns = (FightColumn("Rank"), FightColumn("Dice"), FightColumn("Declared"))
    turn_name, next_label, declares = "Round", "Resolve the round", True
    tracked = frozenset({"dice_lost", "opt_out", "dodge_bonus_die", "dodge_dice_lost"})

    def row(self, fight: CityFight, fighter: CityFighter, settings: CityRules) -> Sequence[str]:
        worker = fighter.character
        pools = (f"{trait[0]}{max(1, dice - fighter.lost.get(trait, 0))}" for trait, dice in worker.traits.items())
        lost = f" ({sum(fighter.lost.values())} lost)" if fighter.lost else ""
        return combat.rank_label(worker.damage_rank, settings), " ".join(pools) + lost, _plan_words(fight, fighter)

    def next_turn(self, fight: CityFight, settings: CityRules, dice: Thrower) -> CityFight:
        for first in (True, False):
            hits: dict[Id, list[int]] = {}
            for fighter, setup in _wave(fight, first, settings):
                if first:
                    trait = combat.trait_of(fighter.character, setup.weapon.ability, settings)
                    dice.tell(phrases.ACTS_FIRST, who=fighter.name, trait=trait)
                    fight = fight.change(fighter.id, lost=fighter.lost | {trait: fighter.lost.get(trait, 0) + 1})
                if (rank := setup.roll(dice)) is not None:
                    hits.setdefault(fighter.target, []).append(rank)
            for target, ranks in hits.items():
                fight = fight.change(
                    target, character=combat.wounded(fight.fighter(target).character, ranks, settings, dice)
                )
        dice.tell(TURN_BEGINS, name=self.turn_name, number=fight.turn + 1)
        fighters = tuple(map(_undeclared, fight.fighters))
        return replace(fight, turn=fight.turn + 1, fighters=fighters)

    def outlook(self, fight: CityFight, settings: CityRules) -> dict[Id, dict[int, Fraction]]:
        """Each target's rank after the round. Different fighters' fates in the first wave are independent."""
        ranks = {each.id: certainly(each.character.damage_rank) for each in fight.fighters}
        targets: dict[Id, None] = {}
        for first in (True, False):
            attacks: dict[Id, list[Distribution[int]]] = {}
            for fighter, setup in _wave(fight, first, settings):
                attacks.setdefault(fighter.target, []).append(_hit_ranks(setup, ranks[fighter.id]))
            ranks |= {target: _struck(ranks[target], each) for target, each in attacks.items()}
            targets |= dict.fromkeys(attacks)
        return {target: ranks[target].by(int) for target in targets}

    def forecast(self, fight: CityFight, settings: CityRules) -> list[Bars]:
        return [
            Bars(
                f"{fight.fighter(target).name} after this round",
                {combat.rank_label(r, settings): c for r, c in ranks.items()},
            )
            for target, ranks in self.outlook(fight, settings).items()
        ]

    def prepared(
        self, fight: CityFight, attacker: CityFighter, defender: CityFighter, attack: CityAttack, settings: CityRules
    ) -> CityAttack:
        _check_up(attacker)
        return _filled(attacker, defender, attack, settings)

    def attack(
        self,
        fight: CityFight,
        attacker: CityFighter,
        defender: CityFighter,
        attack: CityAttack,
        settings: CityRules,
        dice: Thrower,
    ) -> CityFight:
        setup = combat.set_up(attacker.character, defender.character, attack, settings)
        dice.tell(phrases.DECLARES_ATTACK, **setup.parties, first=attack.act_first, bonus_die=attack.bonus_die)
        return fight.change(attacker.id, plan="attack", attack=attack, target=defender.id, dodge_bonus=False)

    def without_loose_ends(self, fight: CityFight) -> CityFight:
        present = {each.id for each in fight.fighters}
        for each in fight.fighters:
            weapons = (None, BARE_HANDS, *each.character.inventory.by_id)
            if each.attack and (each.target not in present or each.attack.weapon not in weapons):
                fight = fight.with_fighter(_undeclared(each))
        return fight

    def is_down(self, fighter: CityFighter) -> bool:
        return fighter.character.damage_rank == LAST_RANK

    def up_next(self, fight: CityFight, settings: CityRules) -> CityFighter | None:
        return next((each for each in fight.fighters if not each.plan and not self.is_down(each)), None)

    def moves(self, fight: CityFight, fighter: CityFighter, settings: CityRules) -> list[Move[CityFighter]]:
        return [
            Move(("opt out",), "Opt out, and dodge", partial(_declare, fighter, "opt out", False)),
            Move(("opt out", "bonus"), "Opt out, with a bonus die", partial(_declare, fighter, "opt out", True)),
            Move(("other",), "Do something else", partial(_declare, fighter, "other", False)),
        ]
