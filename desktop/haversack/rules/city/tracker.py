"""A fight in the City: everyone declares, then it all happens at once."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from haversack.rules.city import combat
from haversack.rules.city.model import LAST_RANK, CityAttack, CityRules, Worker
from haversack.rules.errors import Refused
from haversack.rules.fight import Fight, Fighter, FightRules, Move
from haversack.rules.report import Bars
from haversack.rules.throws import Spread, Thrower, certainly, outcomes


class Scrapper(Fighter[Worker], frozen=True, kw_only=True):
    lost: dict[str, int] = {}  # noqa: RUF012 (dice of each Trait, paid to act first)
    plan: str = ""  # attack, opt out, or other
    attack: CityAttack | None = None
    target: int = 0
    dodge_bonus: bool = False


Scrap = Fight[Scrapper]


def _check_up(fighter: Scrapper) -> None:
    if fighter.character.damage_rank == LAST_RANK:
        raise Refused(f"{fighter.name} is at rank 6 and can't act.")


def _lost(fighter: Scrapper, ability: str, rules: CityRules) -> int:
    trait = combat.trait_of(fighter.character, ability, rules)
    return min(fighter.lost.get(trait, 0), fighter.character.traits[trait] - 1)


def _filled(attacker: Scrapper, defender: Scrapper, attack: CityAttack, rules: CityRules) -> CityAttack:
    ability = combat.weapon_of(attacker.character, attack.weapon, rules).ability
    return replace(
        attack,
        dice_lost=_lost(attacker, ability, rules),
        opt_out=defender.plan == "opt out",
        dodge_bonus_die=defender.dodge_bonus,
        dodge_dice_lost=_lost(defender, "Dodge", rules),
    )


def _wave(fight: Scrap, first: bool, rules: CityRules) -> list[tuple[Scrapper, combat.Setup]]:
    """The attacks of those who act first, or of everyone else, by fighters who are still up."""
    found = []
    present = {each.id: each for each in fight.fighters}
    for each in fight.fighters:
        if (
            each.attack
            and each.attack.act_first == first
            and each.target in present
            and each.character.damage_rank < LAST_RANK
        ):
            target = present[each.target]
            found.append(
                (
                    each,
                    combat.set_up(each.character, target.character, _filled(each, target, each.attack, rules), rules),
                )
            )
    return found


def _declare(fighter: Scrapper, plan: str, bonus: bool, fight: Scrap, dice: Thrower) -> Scrap:
    _check_up(fighter)
    dice.say(
        f"{fighter.name} will {'opt out' if plan == 'opt out' else 'do something else'}{', with a bonus die' * bonus}."
    )
    return fight.change(fighter.id, plan=plan, attack=None, dodge_bonus=bonus)


def _struck(ranks: Spread[int], attacks: Sequence[Spread[int]]) -> Spread[int]:
    """Ranks after hits that land together."""

    def gathered(attack: Spread[int], hits: tuple[int, ...]) -> Spread[tuple[int, ...]]:
        # Only the first few hits of one rank can matter, so a crowd doesn't multiply the cases.
        return attack.then(lambda hit: certainly(tuple(sorted((*hits, hit))) if hit and hits.count(hit) < 2 else hits))

    together: Spread[tuple[int, ...]] = certainly(())
    for attack in attacks:
        together = together.then(partial(gathered, attack))
    return ranks.then(lambda rank: together.then(lambda hits: certainly(combat.after_hits(rank, hits))))


def _hit_ranks(setup: combat.Setup, attacker: Spread[int]) -> Spread[int]:
    ranks = outcomes(lambda dice: setup.roll(dice) or 0)
    return attacker.then(lambda rank: ranks if rank < LAST_RANK else certainly(0))


class CityFights(FightRules[Scrapper, CityRules, CityAttack]):
    fighter_type = Scrapper
    columns = ("Rank", "Dice", "Declared")
    turn_name, next_label, declares = "Round", "Resolve the round", True
    tracked = frozenset({"dice_lost", "opt_out", "dodge_bonus_die", "dodge_dice_lost"})

    def row(self, fight: Scrap, fighter: Scrapper, settings: CityRules) -> Sequence[str]:
        worker = fighter.character
        plan = {"": "—", "opt out": "Opts out", "other": "Something else", "attack": "Attacks"}.get(fighter.plan, "—")
        if fighter.attack:
            plan += "".join(f" {each.name}" for each in fight.fighters if each.id == fighter.target)
            plan += ", first" * fighter.attack.act_first
        plan += ", bonus die" * (fighter.attack.bonus_die if fighter.attack else fighter.dodge_bonus)
        pools = (f"{trait[0]}{max(1, dice - fighter.lost.get(trait, 0))}" for trait, dice in worker.traits.items())
        lost = f" ({sum(fighter.lost.values())} lost)" * bool(fighter.lost)
        return combat.rank_label(worker.damage_rank, settings), " ".join(pools) + lost, plan

    def next_turn(self, fight: Scrap, settings: CityRules, dice: Thrower) -> Scrap:
        for first in (True, False):
            hits: dict[int, list[int]] = {}
            for fighter, setup in _wave(fight, first, settings):
                if first:
                    trait = combat.trait_of(fighter.character, setup.weapon.ability, settings)
                    dice.say(f"{fighter.name} acts first, and loses a die of {trait} for the fight.")
                    fight = fight.change(fighter.id, lost=fighter.lost | {trait: fighter.lost.get(trait, 0) + 1})
                if (rank := setup.roll(dice)) is not None:
                    hits.setdefault(fighter.target, []).append(rank)
            for target, ranks in hits.items():
                fight = fight.change(
                    target, character=combat.wounded(fight.fighter(target).character, ranks, settings, dice)
                )
        dice.say(f"— Round {fight.turn + 1} —")
        fighters = tuple(replace(each, plan="", attack=None, dodge_bonus=False) for each in fight.fighters)
        return replace(fight, turn=fight.turn + 1, fighters=fighters)

    def outlook(self, fight: Scrap, settings: CityRules) -> dict[int, dict[int, Fraction]]:
        """Each target's rank after the round. Different fighters' fates in the first wave are independent."""
        ranks = {each.id: certainly(each.character.damage_rank) for each in fight.fighters}
        targets: dict[int, None] = {}
        for first in (True, False):
            attacks: dict[int, list[Spread[int]]] = {}
            for fighter, setup in _wave(fight, first, settings):
                attacks.setdefault(fighter.target, []).append(_hit_ranks(setup, ranks[fighter.id]))
            ranks |= {target: _struck(ranks[target], each) for target, each in attacks.items()}
            targets |= dict.fromkeys(attacks)
        return {target: ranks[target].by(int) for target in targets}

    def forecast(self, fight: Scrap, settings: CityRules) -> list[Bars]:
        return [
            Bars(
                f"{fight.fighter(target).name} after this round",
                {combat.rank_label(r, settings): c for r, c in ranks.items()},
            )
            for target, ranks in self.outlook(fight, settings).items()
        ]

    def prepared(
        self, fight: Scrap, attacker: Scrapper, defender: Scrapper, attack: CityAttack, settings: CityRules
    ) -> CityAttack:
        _check_up(attacker)
        return _filled(attacker, defender, attack, settings)

    def attack(
        self,
        fight: Scrap,
        attacker: Scrapper,
        defender: Scrapper,
        attack: CityAttack,
        settings: CityRules,
        dice: Thrower,
    ) -> Scrap:
        setup = combat.set_up(attacker.character, defender.character, attack, settings)
        dice.say(
            f"Declared: {setup.title}{', acting first' * attack.act_first}{', with a bonus die' * attack.bonus_die}."
        )
        return fight.change(attacker.id, plan="attack", attack=attack, target=defender.id, dodge_bonus=False)

    def is_down(self, fighter: Scrapper) -> bool:
        return fighter.character.damage_rank == LAST_RANK

    def up_next(self, fight: Scrap, settings: CityRules) -> Scrapper | None:
        return next((each for each in fight.fighters if not each.plan and not self.is_down(each)), None)

    def moves(self, fight: Scrap, fighter: Scrapper, settings: CityRules) -> list[Move[Scrapper]]:
        return [
            Move("Opt out, and dodge", partial(_declare, fighter, "opt out", False)),
            Move("Opt out, with a bonus die", partial(_declare, fighter, "opt out", True)),
            Move("Do something else", partial(_declare, fighter, "other", False)),
        ]
