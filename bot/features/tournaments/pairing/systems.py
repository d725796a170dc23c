"""The two systems behind one interface."""

from collections.abc import Collection, Sequence
from typing import Protocol

from bot.features.tournaments.pairing import knockout, swiss
from bot.features.tournaments.pairing.pairings import Pairing, System


class PairingSystem(Protocol):
    def rounds(self, players: int, /) -> int: ...

    def next_round(
        self, players: int, active: Collection[int], played: Sequence[Pairing], /
    ) -> list[Pairing]: ...

    def places(
        self, players: int, active: Collection[int], played: Sequence[Pairing], /
    ) -> dict[int, int]: ...


SYSTEMS: dict[System, PairingSystem] = {System.SWISS: swiss, System.KNOCKOUT: knockout}
