"""What every game's characters have."""

from fractions import Fraction
from typing import Annotated, Generic, Self

from msgspec import field
from msgspec.structs import replace
from typing_extensions import TypeVar

from haversack.rules.characters.ledger import Ledger
from haversack.rules.gear import arranging, loadouts
from haversack.rules.gear.inventory import Inventory, new_inventory
from haversack.rules.gear.item import I
from haversack.rules.gear.stack import Stack
from haversack.rules.values.errors import Refused
from haversack.rules.values.fields import Text, Value
from haversack.rules.values.ids import Id


class Character(Value, Generic[I], frozen=True, kw_only=True):
    id: Annotated[str, Text("Id", 64)] = ""  # given when they are first saved, and theirs in every library after
    name: Annotated[str, Text("Name", required=True)]
    player: Annotated[str, Text("Player")] = ""
    notes: Annotated[str, Text("Notes", 200_000, lines=True)] = ""
    portrait: bytes | None = None
    inventory: Inventory[I] = field(default_factory=new_inventory)
    ledger: Ledger = Ledger()

    @property
    def money(self) -> Fraction:
        return self.ledger.balance

    def owned(self, stack_id: Id) -> Stack[I]:
        if stack_id not in self.inventory.by_id:
            raise Refused(f"{self.name} no longer has that item.")
        return self.inventory.by_id[stack_id]

    def having(self, inventory: Inventory) -> Self:
        return replace(self, inventory=inventory)

    def with_stack(self, changed: Stack) -> Self:
        """With this in place of the stack that has its id."""
        return self.having(arranging.update(self.inventory, changed))

    def in_loadout(self, loadout_id: Id) -> Self:
        """As they would be in a loadout, with its shopping done and nothing paid."""
        return self.having(loadouts.as_equipped(self.inventory, loadout_id))


C = TypeVar("C", bound=Character, default=Character)
