"""The target and the house rules of a match."""

from dataclasses import dataclass

from bot.engine.errors import InvalidError

HAND_SIZES = {2: 7, 3: 6, 4: 5}
MAX_PLAYERS = max(HAND_SIZES)
HOUSE_RULES = ("must_lay", "teams", "two_sided", "single_round")
_SWITCHES = ("no_stalling", *HOUSE_RULES)


@dataclass(frozen=True, slots=True)
class Rules:
    target: int = 100
    teams: bool = False
    two_sided: bool = False
    single_round: bool = False
    must_lay: bool = False
    # The standard game, and no house rule. Matches of release 1.0.0 were played without it.
    no_stalling: bool = False

    @property
    def house_rules(self) -> tuple[str, ...]:
        return tuple(name for name in HOUSE_RULES if getattr(self, name))

    def team_of(self, seat: int) -> tuple[int, ...]:
        """The seats, counted from 0, that score together with this one. Partners sit opposite."""
        return (seat % 2, seat % 2 + 2) if self.teams else (seat,)

    def forces_lay(self, idle_passes: int, players: int) -> bool:
        """Whether a player who can lay must, after this many passes in a row without a draw."""
        return self.must_lay or (self.no_stalling and idle_passes >= players)

    def to_json(self) -> dict[str, int | bool]:
        return {"target": self.target} | {name: True for name in _SWITCHES if getattr(self, name)}

    @classmethod
    def from_json(cls, value: object) -> "Rules":
        if not isinstance(value, dict):
            raise InvalidError('"rules" must be an object, such as {"target": 100}')
        for key, setting in value.items():
            if key == "target":
                if type(setting) is not int or setting < 1:
                    raise InvalidError('"target" must be a whole number, 1 or more')
            elif key not in _SWITCHES:
                # Ignoring a rule would give a confident verdict on a different game.
                known = ", ".join(("target", *_SWITCHES))
                raise InvalidError(f"unknown rule {key[:40]!r}: this version knows {known}")
            elif not isinstance(setting, bool):
                raise InvalidError(f'"{key}" must be true or false')
        return cls(**value)
