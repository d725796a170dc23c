import asyncio
import logging
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import discord
import pytest

from bot.cli import doctor, lasting_disk
from bot.cli.logs import RedactingFormatter
from bot.engine.tiles import Tile
from tests.seeding import store_finished_matches


@pytest.fixture
def database(empty_folder):
    path = empty_folder / "bendomino.db"
    asyncio.run(store_finished_matches(path, 1, [[(1, 100), (2, 0)]]))
    return path


def test_help_and_version():
    def module(flag):
        return subprocess.check_output([sys.executable, "-m", "bot", flag], text=True)

    assert module("--version") == f"bendomino {version('bendomino')}\n"
    assert "With no subcommand, runs the bot" in module("--help")


def test_a_checkout_that_is_not_installed_knows_its_version():
    # -S leaves out site-packages, and with it the installed copy's metadata.
    command = [sys.executable, "-S", "-m", "bot", "--version"]
    output = subprocess.check_output(command, text=True, cwd=Path(__file__).parents[2])
    assert output == f"bendomino {version('bendomino')}\n"


@pytest.mark.parametrize("command", [[], ["doctor", "--offline"]])
def test_a_missing_token_gets_one_line_that_says_what_to_do(bendomino, command):
    status, _, errors = bendomino(*command)
    assert status == 1
    assert errors.count("\n") == 1
    assert "DISCORD_TOKEN is not set" in errors
    assert "Reset Token" in errors


def test_a_refused_database_stops_the_bot_before_it_logs_in(bendomino, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    monkeypatch.setattr(discord.Client, "login", None)
    Path("bendomino.db").write_text("nonsense " * 20)
    status, _, errors = bendomino()
    assert status == 1
    assert errors.startswith("bendomino: The database bendomino.db is corrupt")


def test_doctor_offline(bendomino, empty_folder, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    status, out, _ = bendomino("doctor", "--offline")
    assert status == 0
    assert f"Database: {empty_folder / 'bendomino.db'}" in out
    assert "secret" not in out
    assert "wipe" not in out
    assert list(empty_folder.iterdir()) == []
    Path("bendomino.db").write_text("nonsense " * 20)
    status, _, errors = bendomino("doctor", "--offline")
    assert (status, "is corrupt" in errors) == (1, True)


def test_backup_overwrites_nothing_by_accident(bendomino, database):
    assert bendomino("backup", "copy.db")[0] == 0
    assert "add --force" in bendomino("backup", "copy.db")[2]
    assert bendomino("backup", "copy.db", "--force")[0] == 0
    assert "live database" in bendomino("backup", database, "--force")[2]
    assert "Cannot write no/such/folder.db" in bendomino("backup", "no/such/folder.db")[2]
    good = Path("copy.db").read_bytes()
    database.write_text("nonsense " * 20)
    assert bendomino("backup", "copy.db", "--force")[0] == 1
    assert Path("copy.db").read_bytes() == good
    database.unlink()
    assert "There is no database" in bendomino("backup", "other.db")[2]


def test_rebuild(bendomino, database):
    assert "Finished matches: 1" in bendomino("rebuild")[1]


ROOT = "1 0 0:1 / / rw - overlay overlay rw"


@pytest.fixture
def machine(empty_folder, monkeypatch):
    """Writes the /proc that the commands will see."""
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    monkeypatch.setattr(discord.Client, "login", None)
    monkeypatch.setattr(lasting_disk, "_PROC", empty_folder / "proc")

    def describe(mount="", first_process="/sbin/init"):
        files = {
            "self/mountinfo": f"{ROOT}\n{mount}",
            "1/cmdline": first_process.replace(" ", "\0"),
        }
        for name, text in files.items():
            Path("proc", name).parent.mkdir(parents=True, exist_ok=True)
            Path("proc", name).write_text(text)

    return describe


@pytest.mark.parametrize(
    "variable",
    [
        "DYNO",
        "RAILWAY_PROJECT_ID",
        "RENDER",
        "FLY_APP_NAME",
        "K_SERVICE",
        "KUBERNETES_SERVICE_HOST",
    ],
)
def test_a_host_that_wipes_its_disk_needs_a_volume_or_litestream(
    bendomino, machine, empty_folder, monkeypatch, variable
):
    monkeypatch.setenv(variable, "1")
    for mount in (
        "",
        f"2 1 0:2 / {empty_folder}-other rw - ext4 /dev/vdb rw",
        f"2 1 0:2 / {empty_folder} rw - tmpfs tmpfs rw",
        f"2 1 0:2 /volumes/kubernetes.io~empty-dir/data {empty_folder} rw - ext4 /dev/vda rw",
    ):
        machine(mount)
        for command in ([], ["doctor", "--offline"]):
            status, _, errors = bendomino(*command)
            assert (status, f"({variable} is set)" in errors, "Set BENDOMINO_DB" in errors) == (
                1,
                True,
                True,
            )
    assert not Path("bendomino.db").exists()
    machine(f"2 1 0:2 / {empty_folder} rw - ext4 /dev/vdb rw")
    assert bendomino("doctor", "--offline")[0] == 0
    machine()
    Path(".bendomino.db-litestream").mkdir()
    overlaps = variable not in ("FLY_APP_NAME", "KUBERNETES_SERVICE_HOST")
    status, _, errors = bendomino("doctor", "--offline")
    assert (status, "Litestream is not safe" in errors) == (int(overlaps), overlaps)


@pytest.mark.parametrize(
    ("first_process", "status"),
    [
        ("/opt/bendomino/bin/python /opt/bendomino/bin/bendomino ", 1),
        ("/sbin/docker-init -- bendomino run ", 1),
        ("python -m bot ", 1),
        ("bash ", 0),
        ("sh -c cd /bendomino && pytest ", 0),
    ],
)
def test_a_container_that_runs_the_bot_needs_a_volume(bendomino, machine, first_process, status):
    machine(first_process=first_process)
    assert bendomino("doctor", "--offline")[0] == status


TOKEN = f"{'M' * 26}.Gabcde.{'hidden' * 6}"


@pytest.mark.parametrize(
    "secret",
    [
        TOKEN,
        f"DISCORD_TOKEN={TOKEN}",
        f"postgres://{TOKEN}@127.0.0.1:port/games",
        "postgres://ann:a hidden/@x@127.0.0.1:port/games",
        "mysql://ann:hidden@127.0.0.1/games",
        "ann:hidden@127.0.0.1/games",
        "host=127.0.0.1 password='is hidden'",
    ],
)
def test_a_secret_reaches_no_output_and_no_file_name_wherever_it_lands(
    bendomino, database, monkeypatch, capsys, secret
):
    def check(*arguments):
        try:
            status, *said = bendomino(*arguments)
        except SystemExit as error:
            status, said = error.code, capsys.readouterr()
        assert status != 0, arguments
        assert "hidden" not in f"{said} {list(Path().iterdir())}"

    for before in ([], ["run"], ["backup"], ["restore"], ["replay"], ["copy", database]):
        check(*before, secret)
    check("copy", secret, "new.db")
    monkeypatch.setenv("DISCORD_TOKEN", "other")
    for name in ("DB", "HTTP", "SHARDS", "REQUESTS_PER_SECOND", secret):
        Path(".env").write_text(f"BENDOMINO_{name}={secret}")
        check("doctor", "--offline")
    monkeypatch.setattr(doctor, "load_settings", lambda: int(secret))
    check("doctor")


def test_logs_hide_tokens_and_tiles_even_in_an_errors_text():
    error = KeyError(f"a.b-c at /webhooks/12/aW50.ZX/messages with {Tile(2, 5)!r} and 3-6 A")
    record = logging.LogRecord(
        "bot", logging.ERROR, "", 0, "match-1-2", (), (KeyError, error, None)
    )
    text = RedactingFormatter("a.b-c").format(record)
    assert "[token] at /webhooks/12/[token]/messages with [tile] and [tile] A" in text
    assert "match-1-2" in text
    record = logging.makeLogRecord({"msg": "at postgres://ann:se@cret@db/games"})
    assert RedactingFormatter("a").format(record).endswith("postgres://ann:[password]@db/games")


@pytest.mark.parametrize(
    "text", ["general", "#general", "", "12", "https://discord.com/channels/@me/1"]
)
def test_live_says_how_to_name_a_channel(bendomino, capsys, text):
    with pytest.raises(SystemExit):
        bendomino("doctor", "--live", text)
    assert "Copy Link" in capsys.readouterr().err
