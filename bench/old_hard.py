"""Plays the expert against the hard computer of release 1.0.0, under today's rules.

git worktree add ../bendomino-1.0.0 1dbe69f
python -m bench.old_hard ../bendomino-1.0.0 --matches 1000 --seed 1
"""

import argparse
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from bot.computer.arena import PLAYERS, Player, Tally, play_match


def released_hard(checkout: Path, folder: Path) -> Player:
    """The release's own bot.computer under another name, on today's engine."""
    package = shutil.copytree(checkout / "bot" / "computer", folder / "released")
    for module in package.glob("*.py"):
        module.write_text(module.read_text().replace("bot.computer", "released"))
    sys.path.append(str(folder))
    return import_module("released.strategies").hard_move


def main() -> None:
    parser = argparse.ArgumentParser(description="Play the expert against the hard of 1.0.0.")
    parser.add_argument("checkout", type=Path, help="a folder that holds release 1.0.0")
    parser.add_argument("--matches", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    folder = tempfile.TemporaryDirectory()
    PLAYERS["old"], total = released_hard(arguments.checkout, Path(folder.name)), Tally()
    for number in range(1, arguments.matches + 1):
        total.add(play_match(["expert", "old"], arguments.seed, number).tallies[0])
        if number % 10 == 0 or number == arguments.matches:
            low, high = total.interval()
            print(f"{total.wins}/{total.matches}, {low:.1%} to {high:.1%}", flush=True)


if __name__ == "__main__":
    main()
