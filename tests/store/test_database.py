import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from ragcore import Library, TcmError
from ragcore.extract.recipes import Recipe, named
from ragcore.store import database


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def format_1(home):
    home.mkdir()
    with closing(sqlite3.connect(home / "library.sqlite")) as connection:
        connection.executescript(Path(__file__).with_name("format_1.sql").read_text("utf-8"))


def test_a_store_of_format_1_keeps_opening(format_1, write, found):
    (stored,) = Library().books()
    assert (stored.book.title, stored.book.traditional, stored.copies) == ("青嵐集", True, ("/copies/青嵐集.md",))
    # Its vectors are an earlier encoder's, so the first question remakes the indexes.
    passage = Library().search("青岚汤").hits[0].passage
    assert (passage.id, passage.section, passage.clause, passage.page) == ("2fixedid77", ("卷一", "咳逆"), 12, 3)
    Library().ingest(write("白石录.txt", "白石散治目赤肿痛。"))
    assert found("白石散")[0] == "白石录"


def test_a_migrated_store_has_the_tables_of_a_new_one(format_1, home):
    def schema(connection):
        statements = connection.execute("SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name")
        return database.format_version(connection), ["".join(sql.split()) for (sql,) in statements]

    with database.connect(":memory:") as new, database.connect(home / "library.sqlite") as pinned:
        database.migrate(new)
        database.migrate(pinned)
        assert schema(new) == schema(pinned)


def test_a_newer_store_is_refused_untouched(library, home, write):
    with closing(sqlite3.connect(home / "library.sqlite")) as connection:
        connection.execute(f"PRAGMA user_version = {database.FORMAT_VERSION + 1}")
    before, book = contents(home), write("新.txt", "松露丸治腰痛。")
    for attempt in (
        library.books,
        library.ingest,
        lambda: library.ingest(book),
        lambda: library.ingest(rebuild=True),
        lambda: library.remove("青岚集"),
        lambda: library.search("青岚汤"),
    ):
        with pytest.raises(TcmError, match="请升级"):
            attempt()
    assert contents(home) == before


def test_a_damaged_database_is_named_and_left_alone(library, home, write):
    (home / "library.sqlite").write_bytes(b"not a database" * 100)
    before = contents(home)
    with pytest.raises(TcmError, match=r"library\.sqlite 已损坏"):
        library.ingest(write("新.txt", "松露丸治腰痛。"))
    assert contents(home) == before


def test_an_emptied_database_is_named_and_left_alone(library, home, write):
    (home / "library.sqlite").write_bytes(b"")
    before, book = contents(home), write("新.txt", "松露丸治腰痛。")
    for attempt in (lambda: Library().ask("青岚汤的组成"), lambda: Library().ingest(book), Library().books):
        with pytest.raises(TcmError, match="是空的"):
            attempt()
    assert contents(home) == before


@pytest.mark.parametrize("name", ["新.txt", "白石录.md"])
def test_damage_that_no_query_meets_still_stops_an_ingest(library, home, write, name):
    with closing(sqlite3.connect(home / "library.sqlite")) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'aliases'").fetchone()
    with (home / "library.sqlite").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    before = contents(home)
    with pytest.raises(TcmError, match="已损坏"):
        Library().ingest(write(name, "## 目疾\n\n白石散治目赤肿痛。"))
    assert contents(home) == before


@pytest.fixture
def read_only(home, tmp_path):
    """Runs tcm on a home that it may not write to, and checks that it did not."""
    # Permissions bind root only once it has given up the right to override them.
    bound = [] if os.geteuid() else ["setpriv", "--bounding-set=-dac_override"]
    if bound and (not shutil.which("setpriv") or subprocess.run([*bound, "true"]).returncode):
        pytest.skip("root cannot be held to permissions here")

    def tcm(*arguments):
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "HOME": str(tmp_path)}
        command, before = [*bound, sys.executable, "-m", "tcm_cli", *arguments], contents(home)
        subprocess.run(["chmod", "-R", "a-w", home], check=True)
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
        subprocess.run(["chmod", "-R", "u+w", home], check=True)
        assert contents(home) == before
        return done

    return tcm


def test_a_read_only_library_answers_and_refuses_changes(library, read_only, write):
    searched, refused = read_only("search", "青岚汤"), read_only("ingest", write("新.txt", "松露丸治腰痛。"))
    assert "夜半咳逆" in searched.stdout, searched.stderr
    assert refused.returncode == 1 and "权限" in refused.stderr


@pytest.mark.parametrize("name", ["meta.json", "chroma.sqlite3"])
def test_a_damaged_cached_copy_is_made_again(library, read_only, tmp_path, name):
    read_only("search", "青岚汤")
    (path,) = (tmp_path / "cache").rglob(name)
    path.write_bytes(path.read_bytes()[:100].ljust(path.stat().st_size, b"\xff"))
    assert "夜半咳逆" in read_only("search", "青岚汤").stdout


def test_a_read_only_store_of_format_1_answers_from_an_upgraded_copy(format_1, read_only, tmp_path):
    searched = read_only("search", "青岚汤")
    assert "2fixedid77" in searched.stdout, searched.stderr
    (copy,) = (tmp_path / "cache").rglob("library.sqlite")
    copy.write_bytes(b"damaged" * 1000)
    assert "2fixedid77" in read_only("search", "青岚汤").stdout


@pytest.fixture
def with_recipe(format_1, home):
    """The store of format 1, whose source file is gone, with a recipe in it."""
    recipe = "青岚汤方\n桂枝（三两） 芍药（三两） 甘草（二两）\n右三味，以水七升，煮取三升。"
    with closing(sqlite3.connect(home / "library.sqlite")) as connection, connection:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("UPDATE passages SET text = ? WHERE row = 4", (recipe,))


def recipes_by_id():
    with Library().store.read() as snapshot:
        return {snapshot.passages([r.row])[0].id: len(r.ingredients) for r in snapshot.facts(Recipe, [named("青岚汤")])}


def test_readers_that_come_together_all_get_the_facts_and_the_old_ids(with_recipe):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: recipes_by_id(), range(4))) == [{"2fixedid77": 3}] * 4


def test_a_migration_that_is_killed_half_way_loses_nothing(with_recipe, home):
    def dump():
        with closing(sqlite3.connect(home / "library.sqlite")) as connection:
            return database.format_version(connection), list(connection.iterdump())

    before = dump()
    # A page cache this small sends the unfinished transaction to disk.
    code = """
import os, ragcore, ragcore.store.facts as facts
insert = facts.insert
facts.insert = lambda db, found: (db.execute("PRAGMA cache_size = 1"), insert(db, found), os.kill(os.getpid(), 9))
ragcore.Library().books()
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == -9
    assert dump() == before
    assert recipes_by_id() == {"2fixedid77": 3}
