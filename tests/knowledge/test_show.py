import pytest

from ragcore import UsageError

NAMESAKES = {
    "甲书.md": "# 甲方集\n## 青岚汤\n治夜咳。\n\n紫菀三钱 款冬花二钱 百部二钱\n\n水煎服。\n## 咳论\n咳者，肺病也，其声连连不绝。",
    "乙书.md": "# 乙方集\n## 青岚汤\n治水肿。\n\n茯苓三钱 泽泻二钱 猪苓二钱\n\n水煎服。\n## 咳论\n咳之为病，非独在肺，五脏皆然。",
}


@pytest.fixture
def namesakes(sampler, write):
    sampler.ingest(*(write(name, text) for name, text in NAMESAKES.items()))
    return sampler


def texts(opened):
    return "\n".join(passage.text for passage in opened.passages)


@pytest.mark.parametrize(
    ("name", "kind", "words"),
    [
        ("伤寒论 96", "clause", "往来寒热"),
        ("伤寒论 第12条", "clause", "阳浮而阴弱"),
        ("伤寒论 1-3", "clause", "名为中风"),
        ("难经 69", "clause", "虚者补其母"),
        ("素问·逆调论", "chapter", "卧不安"),
        ("酸枣仁汤", "formula", "知母"),
        ("人參", "herb", "补五脏"),
        ("胃不和则卧不安", "passage", "卧不安"),
    ],
)
def test_opens_what_a_reader_would_name(sampler, name, kind, words):
    opened = sampler.show(name)
    assert opened.kind == kind
    assert words in texts(opened).replace("藏", "脏")


def test_a_formula_comes_with_its_clause_drugs_and_directions(sampler):
    shown = texts(sampler.show("桂枝汤"))
    assert all(words in shown for words in ("桂枝汤主之", "大枣", "以水七升"))


def test_an_id_opens_with_its_neighbours(sampler):
    passage = sampler.show("伤寒论 2").passages[0]
    rows = [shown.row for shown in sampler.show(passage.id, context=1).passages]
    assert rows == [passage.row - 1, passage.row, passage.row + 1]


def test_a_title_gives_the_contents(sampler):
    assert "逆调论" in [section.subject for section in sampler.show("素问").contents]


def test_a_mistyped_name_gets_the_nearest(sampler):
    assert "桂枝汤" in sampler.show("桂只汤").message
    assert sampler.show("伤寒论 999").status == "not_found"


@pytest.mark.parametrize("name", ["青龙汤", "青岚汤", "咳论"])
def test_ambiguity_is_put_to_the_user(namesakes, name):
    opened = namesakes.show(name)
    assert opened.status == "ambiguous"
    for choice in opened.candidates:
        assert choice.id in [passage.id for passage in namesakes.show(name, select=choice.id).passages]
    with pytest.raises(UsageError):
        namesakes.show(name, select="nonsense")


def test_a_question_is_ambiguous_in_the_same_way(namesakes):
    answer = namesakes.ask("青岚汤的组成")
    assert (answer.status, len(answer.candidates), answer.citations) == ("ambiguous", 2, ())
    second = next(candidate for candidate in answer.candidates if "乙方集" in candidate.label)
    chosen = namesakes.ask("青岚汤的组成", select=second.id).text
    assert "泽泻" in chosen
    assert "紫菀" not in chosen


def test_commentary_is_what_a_later_book_says_after_quoting(sampler, write):
    comment = "此太阳之提纲也，凡称太阳病者皆指此脉此证而言。"
    sampler.ingest(write("浅注.txt", f"太阳之为病，脉浮，头项强痛而恶寒。\n{comment}"))
    (comments,) = sampler.show("伤寒论 1", commentary=True).commentary.values()
    assert [passage.book.title for passage in comments] == ["注解伤寒论", "浅注"]
    assert comment in comments[1].text


def test_points_that_share_a_name_are_not_mixed_up(full):
    assert "曲池下二寸" not in texts(full.show("足三里"))
    assert "膝下三寸" not in texts(full.show("手三里"))
    assert full.show("临泣").status == "ambiguous"


def test_several_clauses_and_a_chapter_by_number(full):
    assert {passage.clause for passage in full.show("伤寒论 第12、96条").passages} == {12, 96}
    assert full.show("素问第五篇").passages[0].section == ("阴阳应象大论",)
