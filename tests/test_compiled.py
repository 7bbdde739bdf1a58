import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ragcore import compiled


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Gives the table as a new process would get it, and whether it had to be made."""
    monkeypatch.setattr(compiled, "_folder", tmp_path / "compiled")

    def run():
        made = []

        @compiled.compiled
        def table() -> dict[str, tuple[int, ...]]:
            made.append(True)
            return {"汗": (1, 2)}

        assert table() == {"汗": (1, 2)}
        return bool(made)

    return run


def test_a_table_is_made_once(start):
    assert [start(), start()] == [True, False]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"\x07"])
def test_a_damaged_table_is_made_again(start, tmp_path, damage):
    start()
    [path] = (tmp_path / "compiled").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [start(), start()] == [True, False]


def test_an_edit_anywhere_in_the_package_is_noticed(start, tmp_path, monkeypatch):
    data = tmp_path / "package" / "data" / "words.txt"
    data.parent.mkdir(parents=True)
    data.write_text("汗", "utf-8")
    monkeypatch.setattr(compiled, "__file__", str(tmp_path / "package" / "compiled.py"))
    monkeypatch.setattr(compiled, "_sources", compiled._sources.__wrapped__)
    assert [start(), start()] == [True, False]
    data.write_text("汗出", "utf-8")
    assert [start(), start()] == [True, False]


def test_a_folder_that_cannot_be_made_costs_only_time(start, tmp_path):
    (tmp_path / "compiled").write_text("a file is in the way")
    assert [start(), start()] == [True, True]


def test_threads_share_one_table(start):
    @compiled.compiled
    def table() -> list[str]:
        time.sleep(0.05)
        return ["汗"]

    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(lambda _: table(), range(2))
    assert one is other


def test_the_first_answer_is_like_the_later_ones(sampler, home, tcm):
    question = "怕冷发烧，不出汗，浑身疼，脉浮紧"
    first = tcm("ask", question).stdout
    assert any((home / "compiled").iterdir())
    assert "麻黄汤" in first and tcm("ask", question).stdout == first
