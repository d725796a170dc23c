from pathlib import Path

import pytest

from bot.settings import Settings, SettingsError, load_settings

TOKEN = "MTIz.Gabc-d_e.secretsecret"
BARE = f"DISCORD_TOKEN={TOKEN}\n"
PLAIN = f"{BARE}BENDOMINO_DB=café.db\n"

pytestmark = pytest.mark.usefixtures("empty_folder")


def loaded(content):
    Path(".env").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings()


@pytest.mark.parametrize(
    "content",
    [
        *(PLAIN.encode(e) for e in ("utf-8-sig", "utf-16", "cp1252")),
        f"\ufeff{PLAIN}".encode("utf-16-be"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "\r\n").encode("utf-16"),
        f"export DISCORD_TOKEN='{TOKEN}'\n  BENDOMINO_DB = \"café.db\"  # data",
        f"# mine\n\nDISCORD_TOKEN=Bot {TOKEN} \nBENDOMINO_DB=café.db\nOTHER=1",
        f'DISCORD_TOKEN="Bot {TOKEN}"\nBENDOMINO_DB=“café.db”',
        f"DISCORD_TOKEN=\u00a0<{TOKEN}>\u200b\nBENDOMINO_DB=café.db",
        f"DISCORD_TOKEN=\n{PLAIN}",
    ],
)
def test_a_env_file_as_people_save_it(content):
    assert loaded(content) == Settings(TOKEN, Path("café.db"))


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-32"],
)
def test_a_few_accents_are_read_right_in_every_encoding(encoding):
    content = "DISCORD_TOKEN=abc\nBENDOMINO_DB=é€ñ.db\n".encode(encoding)
    assert loaded(content).database == Path("é€ñ.db")


@pytest.mark.parametrize("quote", ["", '"', "'"])
@pytest.mark.parametrize("path", [r"C:\new\table\bot.db", r"\\server\all files\bot.db"])
def test_a_windows_path_keeps_its_backslashes(quote, path):
    assert str(loaded(f"{BARE}BENDOMINO_DB={quote}{path}{quote}\r\n").database) == path


def test_backslashes_that_were_escaped_on_purpose():
    assert str(loaded(BARE + r'BENDOMINO_DB="C:\\new\\bot.db"').database) == r"C:\new\bot.db"


def test_the_environment_wins_and_the_database_has_a_default(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "Bot other")
    monkeypatch.setenv("BENDOMINO_SERVICE_PORT", "80")
    assert loaded(f"DISCORD_TOKEN={TOKEN}") == Settings("other", Path("bendomino.db"))
    assert "other" not in repr(load_settings())
    monkeypatch.setenv("BENDOMINO_DATABASE", "x.db")
    with pytest.raises(SettingsError, match="BENDOMINO_DATABASE in the environment"):
        load_settings()


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("", "DISCORD_TOKEN is not set. Open https"),
        (f"DISCORD_TOKN={TOKEN}", "has DISCORD_TOKN: rename it"),
        (f"DISCORD_TOKEN={TOKEN} please", "DISCORD_TOKEN has a space"),
        ("DISCORD_TOKEN=123456789012345678", "like an application id"),
        (f"{PLAIN}BENDOMINO_BD=x.db", "BENDOMINO_BD in .env"),
        (f"{PLAIN}BENDOMINO_PACE=slow", "BENDOMINO_PACE in .env"),
        (f"{PLAIN}bendomino_db=x.db", "bendomino_db in .env"),
        (f"{BARE}BENDOMINO_DB=:memory:", "BENDOMINO_DB must be the path of a file"),
        (f"{PLAIN}BENDOMINO_DB=other.db", "sets BENDOMINO_DB twice"),
        (f"BENDOMINO_DB=bendomino.db{BARE}", "Line 1 of .env runs into DISCORD_TOKEN"),
        (
            f"{BARE}# BENDOMINO_SHARDS=0-3/8BENDOMINO_DB=x.db",
            "Line 2 of .env runs into BENDOMINO_DB",
        ),
        (f"{BARE}BENDOMINO_DB=x.db {BARE}", "BENDOMINO_DB has DISCORD_TOKEN= in it"),
        (f"{BARE}BENDOMINO_DB={TOKEN}", "BENDOMINO_DB holds a bot's token"),
        (f"{BARE}BENDOMINO_HTTP={TOKEN}:9100", "BENDOMINO_HTTP holds a bot's token"),
        (f"{BARE}DATABSE_URL=postgres://ann:secret@db/x", "DATABSE_URL holds a PostgreSQL URL"),
        (f"{BARE}DATABASE_URL=jdbc:postgresql://db/x?password=secret", "does not begin with"),
        (f"{BARE}BENDOMINO_DB={'x' * 300}.db", "BENDOMINO_DB cannot be used as a path"),
        (f"{BARE}BENDOMINO_DB=.env/x.db", "BENDOMINO_DB cannot be used as a path"),
        (PLAIN.encode("utf-16-le"), "lacks a byte order mark"),
        (f"# the token\n\n{TOKEN}", "Line 3 of .env"),
        (f'DISCORD_TOKEN="{TOKEN}', "Line 1 of .env"),
        (PLAIN.encode() + "A=1\n".encode("utf-16"), "mixes text encodings"),
    ],
)
def test_what_is_wrong_is_named_and_the_token_is_not(content, named):
    with pytest.raises(SettingsError, match=named) as refused:
        loaded(content)
    assert "secret" not in str(refused.value)


@pytest.mark.parametrize(
    ("url", "password"),
    [
        ("postgres://ann:secret@db.example:5433/games", "secret"),
        ("postgresql://ann:secret%40%2F@db.example:5433/games?sslmode=require", "secret@/"),
        ("postgresql://ann:secret@/#?:@db.example:5433/games", "secret@/#?:"),
        ("postgresql://ann@db.example:5433/games?password=secret@1", "secret@1"),
    ],
)
def test_a_postgresql_url_never_shows_its_password(url, password):
    settings = loaded(f"DISCORD_TOKEN=abc\nBENDOMINO_DB={url}")
    assert str(settings.database) == "postgresql://ann@db.example:5433/games"
    assert settings.database.password == password
    assert "secret" not in repr(settings) + settings.database.dsn


@pytest.mark.parametrize(
    "value",
    [
        "postgres:/ann:secret@db/games",
        "postgresql+asyncpg://ann:secret@db/games",
        "postgres://ann:secret/games",
        "postgres://ann:secret@/games",
        "postgres://ann:secret@db/games?sslmode",
        "ann:secret@db/games",
        "host=db password=secret",
        "host=db user=ann",
        "${DATABASE_URL}",
        "$DATABASE_URL",
        "${{Postgres.DATABASE_URL}}",
        "%DATABASE_URL%",
        "DATABASE_URL",
        "$HOME/bendomino.db",
        "~nobody-of-that-name/bendomino.db",
        "db.example:5432/games",
        "sqlite:bendomino.db",
        "x.dbPGPASSWORD=secret",
        "data/",
        "postgres",
        "undefined",
    ],
)
def test_a_mistyped_url_is_not_taken_for_a_file(value):
    with pytest.raises(SettingsError, match=r"BENDOMINO_DB .* such as postgresql:") as refused:
        loaded(f"DISCORD_TOKEN=abc\nBENDOMINO_DB={value}")
    assert "secret" not in str(refused.value)


def test_the_hosts_database_is_never_passed_over_in_silence(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "mysql://db/shop")
    with pytest.raises(SettingsError, match="another program's, set BENDOMINO_DB"):
        loaded(BARE)
    monkeypatch.setenv("DATABASE_URL", "postgres://db/games")
    assert (str(load_settings().database), load_settings().passed_over) == (
        "postgresql://db/games",
        (),
    )
    Path("bendomino.db").touch()
    with pytest.raises(SettingsError, match="either may be the database"):
        load_settings()
    assert loaded(PLAIN).database == Path("café.db")
    monkeypatch.setenv("BENDOMINO_DB", "other.db")
    assert load_settings().passed_over == (
        "DATABASE_URL is not used, as BENDOMINO_DB is set.",
        "BENDOMINO_DB in .env is not used, as the environment sets it too.",
    )


def test_the_example_file_needs_only_its_token(caplog):
    example = (Path(__file__).parents[1] / ".env.example").read_text()
    assert loaded(example + BARE) == Settings(TOKEN)
    with pytest.raises(SettingsError, match="is not set"):
        loaded("")
    assert not caplog.text


def test_where_health_is_served():
    assert loaded(PLAIN).http is None
    for text, host in {"0.0.0.0:9100": "0.0.0.0", "[::1]:9100": "::1", "9100": "127.0.0.1"}.items():
        assert loaded(f"{PLAIN}BENDOMINO_HTTP={text}").http == (host, 9100)
    for text in ("yes", "localhost", "localhost:0", "localhost:70000", "http://localhost:9100"):
        with pytest.raises(SettingsError, match="BENDOMINO_HTTP must be an address and a port"):
            loaded(f"{PLAIN}BENDOMINO_HTTP={text}")


def test_shards_are_read_or_refused_with_the_reason():
    on_postgres = f"DISCORD_TOKEN={TOKEN}\nBENDOMINO_DB=postgresql://bot@127.0.0.1/bot\n"
    assert loaded(on_postgres).shards is None
    for text, shards in {"0-3/8": (0, 3, 8), "5/8": (5, 5, 8), "'0 - 1 / 2'": (0, 1, 2)}.items():
        assert loaded(f"{on_postgres}BENDOMINO_SHARDS={text}").shards == shards
    for text, reason in {
        "8": "such as 0-3/8",
        "0,2/8": "such as 0-3/8",
        "0/0": "a count of 1 to 1024",
        "0-4999/5000": "a count of 1 to 1024",
        "4-8/8": "from 0 to 7",
        "3-1/8": "the lower first",
    }.items():
        with pytest.raises(SettingsError, match=f"BENDOMINO_SHARDS must .*{reason}"):
            loaded(f"{on_postgres}BENDOMINO_SHARDS={text}")
    with pytest.raises(SettingsError, match="BENDOMINO_SHARDS needs PostgreSQL"):
        loaded(f"{PLAIN}BENDOMINO_SHARDS=0/2")


def test_a_misspelt_shards_setting_in_the_environment_is_refused(monkeypatch):
    monkeypatch.setenv("BENDOMINO_SHARD", "0/2")
    with pytest.raises(SettingsError, match="BENDOMINO_SHARD in the environment is not a setting"):
        loaded(PLAIN)


def test_the_request_limit():
    assert loaded(PLAIN).requests_per_second == 50
    assert loaded(f"{PLAIN}BENDOMINO_REQUESTS_PER_SECOND=1200").requests_per_second == 1200
    for text in ("0", "-5", "fast", "1,200", "1e3"):
        with pytest.raises(SettingsError, match="REQUESTS_PER_SECOND must be a whole number"):
            loaded(f"{PLAIN}BENDOMINO_REQUESTS_PER_SECOND={text}")


@pytest.mark.parametrize("key", ["BENDOMINO_PRIVACY_URL", "BENDOMINO_SUPPORT"])
@pytest.mark.parametrize(
    "text",
    [
        "example.org",
        "https://",
        "https://a b.org",
        "https://u:p@a.org",
        "https://a.org/" + "x" * 500,
    ],
)
def test_an_address_that_discord_would_refuse_is_refused_here(empty_folder, monkeypatch, key, text):
    monkeypatch.setenv(key, "https://example.org/a?b=c#d")
    settings = load_settings(need_token=False)
    assert settings.privacy_url + settings.support == "https://example.org/a?b=c#d"
    monkeypatch.setenv(key, text)
    with pytest.raises(SettingsError, match=f"{key} must be"):
        load_settings(need_token=False)
