import pytest

from ragcore.question.references import find_references


@pytest.mark.parametrize(
    ("question", "clauses"),
    [
        ("伤寒论第12条和金匮要略第3条", ["《伤寒论》第12条", "《金匮要略》第3条"]),
        ("《伤寒论·第12条》与《难经》七十七难", ["《伤寒论》第12条", "《难经》第77条"]),
        ("第12条（伤寒论）和第3条（温病条辨）", ["《伤寒论》第12条", "《温病条辨》第3条"]),
        ("伤寒论第12、13条", ["《伤寒论》第12条", "《伤寒论》第13条"]),
        ("第12条", ["《伤寒论》第12条"]),
        ("第一条腿疼", []),
        ("伤寒二三日", []),
    ],
)
def test_each_clause_is_paired_with_its_own_book(sampler, question, clauses):
    with sampler.open() as snapshot:
        assert list(map(str, find_references(question, snapshot).clauses)) == clauses


def test_a_clause_that_one_book_lacks_is_named_beside_the_other(sampler):
    opened = sampler.show("伤寒论第12条和金匮要略第3条")
    assert {(passage.book.title, passage.clause) for passage in opened.passages} == {("伤寒论", 12)}
    assert "金匮要略" in opened.message


@pytest.mark.parametrize("name", ["伤寒论 太阳病上篇", "伤寒论·太阳病上篇", "伤寒论太阳病上篇", "太阳病上篇"])
def test_show_knows_a_chapters_short_name(sampler, name):
    assert {passage.heading for passage in sampler.show(name).passages} == {"辨太阳病脉证并治上"}


def test_show_opens_a_volume_and_a_short_title(sampler, write):
    sampler.ingest(write("青岚集.md", "# 青岚集\n\n## 卷一\n\n青岚汤主咳逆。\n\n## 卷二\n\n白石散治目赤。"))
    assert sampler.show("青岚集").kind == "contents"
    assert [passage.text for passage in sampler.show("青岚集 第2卷").passages] == ["白石散治目赤。"]
