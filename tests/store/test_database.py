import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from ragcore import Library, TcmError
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


def test_a_read_only_library_answers_and_refuses_changes(library, home, write, tmp_path):
    # Permissions bind root only once it has given up the right to override them.
    bound = [] if os.geteuid() else ["setpriv", "--bounding-set=-dac_override"]
    if bound and (not shutil.which("setpriv") or subprocess.run([*bound, "true"]).returncode):
        pytest.skip("root cannot be held to permissions here")

    def tcm(*arguments):
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "HOME": str(tmp_path)}
        command = [*bound, sys.executable, "-m", "tcm_cli", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")

    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    before = contents(home)
    searched, refused = tcm("search", "青岚汤"), tcm("ingest", write("新.txt", "松露丸治腰痛。"))
    subprocess.run(["chmod", "-R", "u+w", home], check=True)
    assert "夜半咳逆" in searched.stdout, searched.stderr
    assert refused.returncode == 1 and "权限" in refused.stderr
    assert contents(home) == before
