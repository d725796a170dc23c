import json
import re

import pytest

from bot.cli.main import main
from bot.computer.arena import Tally
from bot.computer.levels import Level, choose_move
from bot.engine.record import replay, to_record
from tests.computer.positions import choices, on_turn
from tests.games import finished_match, positions


@pytest.fixture
def bendomino(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(command):
        try:
            status = main(command.split())
        except SystemExit as refusal:
            status = refusal.code
        return status, *capsys.readouterr()

    return run


def records_in(folder):
    return [json.loads(path.read_text()) for path in sorted(folder.iterdir())]


def test_arena_rotates_seats_and_reports_what_its_records_show(bendomino, tmp_path):
    status, out, err = bendomino("arena medium random heaviest --matches 3 --seed 5 --records a/b")
    assert status == 0
    assert "3 of 3" in err
    records = records_in(tmp_path / "a" / "b")
    assert [record["seats"] for record in records] == [
        ["medium", "random", "heaviest"],
        ["random", "heaviest", "medium"],
        ["heaviest", "medium", "random"],
    ]
    winners = [record["seats"][replay(record).winners[0]] for record in records]
    for side, line in zip(records[0]["seats"], out.splitlines()[1:], strict=True):
        wins = winners.count(side)
        assert re.fullmatch(rf"{side} +{wins}/3 +{wins / 3:.1%} +\S+% to \S+% +\S+ ms", line)


def test_arena_depends_on_the_seed_but_not_on_the_jobs(bendomino, tmp_path):
    for folder, flags in {"a": "--jobs 1", "b": "--jobs 2", "c": "--seed 1"}.items():
        bendomino(f"arena easy random --matches 6 --records {folder} {flags}")
    assert records_in(tmp_path / "a") == records_in(tmp_path / "b") != records_in(tmp_path / "c")


@pytest.mark.parametrize(
    ("wins", "matches", "interval"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (20, 20, (0.8389, 1))],
)
def test_the_interval_is_wilsons(wins, matches, interval):
    assert Tally(matches, wins).interval() == pytest.approx(interval, abs=0.0001)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("easy", "2, 3 or 4 players, not 1"),
        ("easy easy easy easy easy", "2, 3 or 4 players, not 5"),
        ("easy brutal", "heaviest"),
        ("easy easy --matches 0", "from 1 to"),
        ("easy easy --matches many", "from 1 to"),
        ("easy easy --jobs 0", "from 1 to"),
        ("easy easy --records file", "cannot save records in file: it is not a folder"),
    ],
)
def test_arena_explains_bad_input(bendomino, tmp_path, words, cause):
    (tmp_path / "file").touch()
    status, out, err = bendomino(f"arena {words}")
    assert status != 0
    assert not out
    assert cause in err


def test_hint_prints_the_experts_move_and_nothing_else(bendomino, tmp_path):
    for seed, match in enumerate(choices(6)[:10]):
        (tmp_path / "match.json").write_text(json.dumps(to_record(match)))
        expected = choose_move(Level.EXPERT, on_turn(match), seed)
        assert bendomino(f"hint match.json --seed {seed}") == (0, f"{expected}\n", "")
        easy = choose_move(Level.EASY, on_turn(match), seed)
        assert bendomino(f"hint match.json --seed {seed} --level easy")[1] == f"{easy}\n"


def illegal_record():
    record = to_record(next(positions(0)))
    record["rounds"][0]["moves"] = ["pass"]
    return record


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (None, "cannot read the file"),
        ({}, '"format" is missing'),
        (illegal_record(), "round 1, move 1 (pass) is illegal: must-draw"),
        (to_record(finished_match(0)), "the match is over"),
        (to_record(next(m for m in positions(0) if m.needs_deal)), "the last round is over"),
    ],
)
def test_hint_explains_why_it_has_none(bendomino, tmp_path, record, cause):
    if record is not None:
        (tmp_path / "match.json").write_text(json.dumps(record))
    status, out, err = bendomino("hint match.json")
    assert (status, out) == (1, "")
    assert cause in err
