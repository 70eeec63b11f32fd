"""Many fights in the City at once, by the usual tactics. It is the fast copy of `tracker`."""

from functools import partial
from typing import Any

from haversack.rules.chance.throws import outcomes
from haversack.rules.estimating.engine import FIRST_PURPOSE, Engine, Start
from haversack.rules.estimating.lookups import Memo, Numbers, Register
from haversack.rules.estimating.many_dice import faces_for
from haversack.rules.estimating.runs import Goes, Runs
from haversack.rules.fighting.rules import FightRules
from haversack.rules.games.city import combat
from haversack.rules.games.city.model import LAST_RANK, CityItem, CityRules
from haversack.rules.games.city.tracker import CityFight, CityFighter, dice_lost

_TO_HIT, _HARM = range(FIRST_PURPOSE, FIRST_PURPOSE + 2)
_FIREARMS = "Firearms"


class CityRuns(Runs):
    rank: Numbers
    drops_at: Numbers
    hits_under: Numbers  # their roll
    weapon: Numbers
    armor: Numbers
    # A bit for each rank of hit that has landed this round, and for each that has landed twice. More change nothing.
    once: Numbers
    twice: Numbers


def _after_hits(rank: int, once: int, twice: int) -> int:
    hits = (hit for hit in range(1, LAST_RANK + 1) for bits in (once, twice) if bits >> hit - 1 & 1)
    return combat.after_hits(rank, hits)


class CityEngine(Engine[CityRuns, CityFighter, CityRules]):
    runs_type = CityRuns

    def __init__(self, rules: FightRules[Any, Any, Any], fight: CityFight, settings: CityRules) -> None:
        super().__init__(rules, fight, settings)
        self._weapons, self._armors = Register[CityItem](), Register[tuple[int, int]]()
        self._shoots = self._weapons.column(lambda weapon: weapon.ability == _FIREARMS)
        self._hit_chart, self._after_hits = Memo(self._chart_of), Memo(_after_hits)

    def _chart_of(self, weapon: int, armor: int) -> int:
        """Of the bit for the rank that lands."""
        ranks = outcomes(partial(combat.landed, self._weapons[weapon], self._armors[armor])).weights
        return self.charts.add({1 << rank >> 1: ranks[rank] for rank in sorted(ranks)})

    def start(self, fighter: CityFighter) -> Start:
        worker, rules, settings = fighter.character, self.rules, self.settings
        held = rules.usual_weapon(self.fight, fighter, fighter, settings)
        weapon = combat.weapon_of(worker, held, settings)
        pool = combat.pool(worker, weapon.ability, settings, dice_lost(fighter, weapon.ability, settings))
        declared = {"busy": int(fighter.plan in ("opt out", "other"))} if self.fight.turn else {}
        return {
            "rank": worker.damage_rank,
            "drops_at": fighter.drops_at,
            "hits_under": faces_for(pool.chance),
            "weapon": self._weapons.number(weapon, (weapon.chart, weapon.ability)),
            "armor": self._armors.number(combat.armor(worker)),
            "once": 0,
            "twice": 0,
            **declared,
        }

    def ranks(self, runs: CityRuns) -> None:
        return None

    def act(self, runs: CityRuns, goes: Goes) -> None:
        runs.shots[goes.me] += self._shoots(runs.weapon.take(goes.me))
        goes = goes.where(self.dice.roll(goes.luck, _TO_HIT) < runs.hits_under.take(goes.me))
        chart = self._hit_chart(runs.weapon.take(goes.me), runs.armor.take(goes.foe))
        hit, before = self.charts.read(chart, self.dice.roll(goes.luck, _HARM)), runs.once.take(goes.foe)
        runs.twice[goes.foe] |= before & hit
        runs.once[goes.foe] = before | hit

    def end_turn(self, runs: CityRuns) -> None:
        cells = (runs.once > 0).nonzero()[0]
        before = runs.rank.take(cells)
        rank = self._after_hits(before, runs.once.take(cells), runs.twice.take(cells))
        runs.hurt[cells] |= rank > before
        runs.rank[cells], runs.up[cells], runs.dead[cells] = rank, rank < runs.drops_at.take(cells), rank == LAST_RANK
        runs.once[:] = runs.twice[:] = 0
