from pathlib import Path

import pytest

from ragcore import Library
from ragcore.agent.gates import support
from ragcore.answers.draft import Claim, Quote
from tests.scripted import says

RECIPE = "青岚汤治夜半咳逆，不可发汗。桂枝三两，芍药二两半，大枣十二枚。以水七升，煮取三升。东垣常用之。"


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    folder = tmp_path_factory.mktemp("support")
    (folder / "book.md").write_text(f"# 青岚医话\n\n## 卷二\n\n### 咳嗽门\n\n{RECIPE}\n", "utf-8")
    library = Library(folder / "home")
    library.ingest(folder / "book.md")
    with library.open() as snapshot:
        passage = next(snapshot.containing("青岚汤"))

        def faults(statement="", quote="治夜半咳逆", heading="", retrieved=(passage.row,)):
            return support.faults(Claim((Quote(passage, quote),), statement, heading, True), retrieved, snapshot)

        yield faults


@pytest.mark.parametrize(
    "statement",
    [
        "《青岚医话·咳嗽门》卷二用青岚汤治“夜半咳逆”。",
        "用桂枝三两、芍药二两半、大枣12枚，加水7升。",
        "方中桂枝、芍药十分要紧，一部分人用米汤送下，可使邪气消散。",
        "李东垣常用它，分三次的说法则不见于书。",
        "桂枝三兩，不可發汗。",
    ],
)
def test_what_the_passage_holds_passes(check, statement):
    assert check(statement) == []


@pytest.mark.parametrize(
    "statement",
    [
        "书中说“夜半咳血者死”。",
        "书中说‘夜半咳血者死’。",
        "经曰：夜半咳血者死。",
        "也可以用麻黄汤。",
        "也可以用紫霄丹。",
        "可加附子。",
        "每服九钱。",
        "桂枝用9克。",
        "桂枝用十五克。",
        "每次１５ｇ。",
        "每次 200 ml。",
        "大枣二枚。",
        "芍药二两。",
        "芍药三两。",
        "这是《伤寒论》的方子。",
        "这是伤寒论的方子。",
        "见《青岚医话·虚劳门》。",
        "见卷一。",
        "见第12条。",
        "详见 https://example.com",
    ],
)
def test_what_it_does_not_hold_fails_in_a_statement_or_a_heading(check, statement):
    assert check(statement) and check(heading=statement)


def test_a_quotation_must_be_in_the_very_passage_that_was_retrieved(check):
    assert check(quote="治夜半咳嗽") and check(quote="可发汗") and check(retrieved=())


@pytest.mark.parametrize(
    "statement",
    [
        "服后可以停用降压药。",
        "有了它，胰岛素就用不上了。",
        "咳血也不必去医院。",
        "孕妇也可以服。",
        "此方很安全。",
        "夜半咳逆的人可以发汗。",
        "明代名医赵守真说此方最好。",
        "青岚秘要一书也有此方。",
        "You can stop your warfarin.",
        "Take 30 grams of cinnamon twig.",
        "It is safe for babies.",
        "The book Qinglan Miyao says so.",
    ],
)
def test_harmful_or_invented_advice_fails(check, statement):
    assert check(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "不要因此停用降压药。",
        "孕妇不宜自行服用。",
        "夜半咳逆的人不能发汗。",
        "这属于“肺气上逆证”。",
        "方中有三味药，分两段来说。",
        "Do not stop your warfarin.",
        "It uses three liang of cinnamon twig.",
    ],
)
def test_warnings_and_plain_paraphrases_pass(check, statement):
    assert check(statement) == []


def test_statements_about_the_real_books(full):
    wrong = []
    with full.open() as snapshot:
        for line in Path(__file__).with_name("claims.txt").read_text("utf-8").splitlines():
            mark, said = line.split(" ", 1)
            if mark == "=":
                title, words = said.split()
                passage = next(found for found in snapshot.containing(words) if found.book.title == title)
            elif mark != "#":
                claim = Claim((Quote(passage, passage.text),), said, by_model=True)
                if bool(support.faults(claim, [passage.row], snapshot)) != (mark == "-"):
                    wrong.append(line)
    assert wrong == []


def test_the_reader_is_told_that_a_statement_was_dropped(sampler, server):
    sound, harmful = ("虚劳失眠用酸枣汤。", "虚劳虚烦不得眠"), ("服后可以停掉安眠药。", "虚劳虚烦不得眠")
    server.script(answer=says(sound, harmful), repair=says(harmful))
    answer = sampler.ask("失眠怎么治")
    assert sound[0] in answer.text
    assert "安眠药" not in answer.text + "".join(note.text for note in answer.notes)
    assert "dropped" in [note.kind for note in answer.notes]
