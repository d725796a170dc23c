import hashlib
import shutil
from importlib.resources import files

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.dialects import postgresql

from bot.storage import migrations
from bot.storage.backends.sqlite_files import APPLICATION_ID
from bot.storage.database import Database
from bot.storage.errors import DatabaseRefusedError
from bot.storage.schema import metadata
from tests.games import DATA
from tests.seeding import store_finished_matches

NEWEST = migrations.newest()


def differences(connection):
    is_sqlite = connection.dialect.name == "sqlite"

    def is_compared(_, name, kind, *__):
        is_own_key = is_sqlite and kind == "foreign_key_constraint"
        return not is_own_key and not str(name).startswith("bendomino_")

    options = {"compare_server_default": True, "include_object": is_compared}
    changes = compare_metadata(MigrationContext.configure(connection, opts=options), metadata)
    found = [change for change in changes if not is_sqlite_row_id(change)]
    inspector = sa.inspect(connection)
    for name in set(inspector.get_table_names()) & set(metadata.tables):
        table = metadata.tables[name]
        if inspector.get_pk_constraint(name)["constrained_columns"] != table.primary_key.c.keys():
            found.append(f"the primary key of {name}")
        if is_sqlite:
            found += sqlite_differences(connection, table)
    return found


def sqlite_differences(connection, table):
    """What SQLAlchemy does not read from SQLite, and so what batch_alter_table would lose."""
    run = connection.exec_driver_sql
    keys = run(f"""SELECT "from", "table", on_delete FROM pragma_foreign_key_list('{table}')""")
    wanted = {(k.parent.name, k.column.table.name, k.ondelete) for k in table.foreign_keys}
    if {(*key[:2], None if key[2] == "NO ACTION" else key[2]) for key in keys} != wanted:
        yield f"the foreign keys of {table}"
    source = run(f"SELECT sql FROM sqlite_master WHERE name = '{table}'").scalar_one()
    if ("AUTOINCREMENT" in source) != table.dialect_options["sqlite"]["autoincrement"]:
        yield f"AUTOINCREMENT in {table}"


def is_sqlite_row_id(change):
    """An INTEGER PRIMARY KEY is never NULL, though the released migrations do not say so."""
    match change:
        case [("modify_nullable", _, table, column, *_)]:
            return metadata.tables[table].primary_key.columns.keys() == [column]


async def test_the_revisions_build_what_the_schema_module_says(place, database):
    async with database.transaction() as connection:
        assert await connection.run_sync(differences) == []
    place.sql("ALTER TABLE seats ADD COLUMN colour TEXT")
    async with database.transaction() as connection:
        assert "colour" in str(await connection.run_sync(differences))


def test_revisions_are_numbered_in_one_line():
    scripts = list(ScriptDirectory(str(migrations.FOLDER)).walk_revisions())[::-1]
    numbers = [f"{number:03}" for number in range(3, NEWEST + 1)]
    assert [script.revision for script in scripts] == numbers
    assert [script.down_revision for script in scripts] == [None, *numbers[:-1]]
    assert sorted(path.name[:3] for path in migrations.FOLDER.glob("versions/*.py")) == numbers


def test_every_integer_has_room_for_a_discord_id():
    columns = [column for table in metadata.tables.values() for column in table.columns]
    assert [c for c in columns if c.type.compile(postgresql.dialect()) == "INTEGER"] == []


def with_one_more_revision(tmp_path, name, last_statement):
    folder = shutil.copytree(migrations.FOLDER, tmp_path / name)
    (folder / "versions" / f"{NEWEST + 1:03}_next.py").write_text(
        f"""
from alembic import op
from bot.storage.columns import text
revision, down_revision = "{NEWEST + 1:03}", "{NEWEST:03}"
def upgrade():
    with op.batch_alter_table("matches") as matches:
        matches.add_column(text("colour", nullable=True))
        matches.drop_column("alerted")
    op.execute("{last_statement}")
"""
    )
    return folder


async def test_an_upgrade_keeps_the_data_or_else_changes_nothing(place, tmp_path):
    await store_finished_matches(place.location, 1, [[(1, 100), (2, 0)]])
    broken = with_one_more_revision(tmp_path, "broken", "NOT SQL")
    with pytest.raises(DatabaseRefusedError):
        await Database.open(place.location, revisions=broken)
    await (await Database.open(place.location)).close()
    assert place.sql("SELECT alerted FROM matches") == [(False,)]

    sound = with_one_more_revision(tmp_path, "sound", "SELECT 1")
    await (await Database.open(place.location, revisions=sound)).close()
    assert place.sql("SELECT colour FROM matches JOIN seats ON id = match_id") == [(None,)] * 2
    with pytest.raises(DatabaseRefusedError, match="newer version"):
        await Database.open(place.location)


@pytest.mark.parametrize("version", [1, 2, "1.0.0"])
async def test_every_earlier_file_upgrades(sqlite_place, version):
    if version == "1.0.0":
        shutil.copy(DATA / "version-1.0.0.db", sqlite_place.location)
    else:
        with sqlite_place.connect() as connection:
            for script in sorted(migrations.FOLDER.glob("0*.sql"))[:version]:
                connection.executescript(script.read_text())
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {version}")
    database = await Database.open(sqlite_place.location)
    async with database.transaction() as connection:
        assert await connection.run_sync(differences) == []
    await database.close()
    assert await Database(sqlite_place.location).backend.checked_version() == NEWEST
    # So that going back a version by mistake is refused.
    assert sqlite_place.sql("PRAGMA user_version")[0][0] > 10


def test_released_migrations_never_change():
    released = {
        "001_matches.sql": "61879106ce703a5d",
        "002_results.sql": "227c4fcaad5d192c",
        "003_servers_and_people.sql": "0fcc9e46021f3f89",
        "postgresql_baseline.sql": "c1536fdef55f1f7e",
        "versions/003_baseline.py": "21d3fdfd1ee2c672",
        "versions/004_languages.py": "474eac899f02b532",
        "versions/005_boards.py": "2da9881c65a0730f",
        "versions/006_fair_matches.py": "5166395397956b16",
        "versions/007_tournaments.py": "5087ba95c3dec92b",
        "versions/008_guest_chats.py": "0bbac8fa572c2f5d",
        "versions/009_offers_and_waits.py": "d20bf25501c146e3",
        "versions/010_kept_tokens.py": "f927b5368231f5fd",
    }
    folder = files("bot.storage") / "migrations"
    for name, digest in released.items():
        text = (folder / name).read_text(encoding="utf-8")
        assert hashlib.sha256(text.encode()).hexdigest()[:16] == digest, name
