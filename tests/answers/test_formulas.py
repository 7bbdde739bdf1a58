import pytest

from ragcore import Library
from ragcore.books import Book, Passage
from ragcore.extract.recipes import Recipe
from ragcore.question.drugs import asked_drugs

OLD = """---
title: 古方书
author: 佚名
dynasty: 唐
---
# 卷一

发热，汗出，恶风者，青岚汤主之。

青岚汤方

桂枝（三两） 芍药（三两） 甘草（二两） 大枣（二十枚） 防风（一两）

右五味，以水七升，先煮防风，煮取三升，温服一升，日三服。禁生冷。

若渴者，去桂枝，加栝楼根三两。若呕者，加半夏半升。

# 卷二

咽中干者，不可与青岚汤。

# 卷三

无汗而喘者，白露汤主之。

白露汤方

桂枝（二两） 麻黄（三两） 甘草（二两）

右三味，以水九升，煮取二升。

# 卷四

不得眠者，松风汤主之。

松风汤方

酸枣仁（二升） 甘草（一两） 茯苓（二两）

右三味，以水八升煮。

# 卷五

腰痛者，秋水丸主之。
"""
TAGGED = "# 卷一\n\n〔阴疽〕春晖汤 熟地（一两） 白芥子（二钱） 秦观（五分） 麻黄（五分）\n"
LATER = """---
title: 后方书
author: 佚名
dynasty: 明
---
# 青岚汤

治发热汗出。

桂枝（三两） 白芍（三两） 甘草（二两） 大枣（十二枚） 防风（一两）

水煎服。

桂枝辛温以散寒为君，芍药酸寒以敛阴为臣。防风辛甘，以祛风为佐。

# 白露汤

治目赤。

菊花（三钱） 黄连（一钱） 决明子（二钱）

水煎服。

# 秋水丸

治腰痛。

杜仲（四两） 续断（四两）

上为末，蜜丸。
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formulas")
    for name, text in (("古方书.md", OLD), ("后方书.md", LATER)):
        (folder / name).write_text(text, "utf-8")
    library = Library(folder / "home")
    library.ingest(folder / "古方书.md", folder / "后方书.md")
    return library


def quotes(answer):
    return [citation.quote for citation in answer.citations]


def column(answer, name):
    return [row[name] for row in answer.table.rows]


def test_composition_is_a_table_and_a_recipe_and_says_where_books_disagree(library):
    answer = library.ask("青岚汤的组成")
    assert column(answer, "herb") == ["桂枝", "白芍", "甘草", "大枣", "防风"]
    assert answer.recipes[0]["ingredients"][1] == {"herb": "白芍", "written": "芍药", "dose": "三两", "preparation": ""}
    assert any("大枣二十枚，《后方书》作十二枚" in note.text for note in answer.notes)


def test_a_namesake_is_not_taken_for_a_copy(library):
    answer = library.ask("白露汤的组成")
    assert answer.status == "ambiguous"
    assert "菊花" in column(library.ask("白露汤的组成", select=answer.candidates[1].id), "herb")


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("青岚汤主治什么", "发热，汗出，恶风者"),
        ("青岚汤有什么禁忌", "不可与青岚汤"),
        ("青岚汤证兼口渴怎么加减", "加栝楼根三两"),
        ("青岚汤为什么用防风", "防风辛甘"),
        ("青岚汤的方解", "桂枝辛温以散寒为君"),
    ],
)
def test_the_first_quotation_is_what_was_asked(library, question, first):
    answer = library.ask(question)
    assert first in quotes(answer)[0]
    assert answer.fit == "direct"


def test_directions_are_summed_up(library):
    assert "先煎防风；一日服三次；忌生冷" in library.ask("青岚汤怎么煎服").summary


def test_what_is_not_found_is_said_so(library):
    answer = library.ask("阴虚的人能不能用青岚汤")
    assert answer.fit == "partial"
    assert any("不等于安全" in note.text for note in answer.notes)


def test_the_origin_is_the_earliest_book_even_if_it_has_lost_the_drugs(library):
    assert library.ask("青岚汤出自哪本书").citations[0].passage.book.title == "古方书"
    answer = library.ask("秋水丸出自哪本书")
    assert answer.citations[0].passage.book.title == "古方书"
    assert "最早载有药味的是明" in answer.summary


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("古方书里哪些方子有甘草", ["青岚汤", "白露汤", "松风汤"]),
        ("古方书里有桂枝但没有麻黄的方", ["青岚汤"]),
        ("明代含有杜仲的方剂有哪些", ["秋水丸"]),
    ],
)
def test_formulas_are_listed_by_drug(library, question, names):
    assert column(library.ask(question), "name") == names


def test_an_empty_list_is_an_answer(library):
    answer = library.ask("古方书里同时含有麻黄和茯苓的方剂有哪些")
    assert (answer.status, answer.table) == ("answered", None)
    assert "没有找到含麻黄、茯苓的" in answer.summary


def test_a_pasted_list_is_set_against_the_nearest_formula(library):
    answer = library.ask("酸枣仁15g 甘草6g 茯苓12g 杜仲9g 这是什么方")
    assert "松风汤，比它多杜仲" in answer.summary


def test_a_count_takes_each_formula_once_and_opens_to_its_passages(library):
    answer = library.ask("古方书里甘草常和哪些药配伍")
    row = answer.table.rows[0]
    assert (row["herb"], row["count"]) == ("桂枝", 2)
    assert all("桂枝" in library.show(passage).passages[0].text for passage in row["ids"])


def test_a_comparison_gives_drugs_doses_and_findings(library):
    answer = library.ask("古方书里青岚汤和白露汤有什么区别")
    assert "都用桂枝、甘草" in answer.summary
    assert "桂枝的用量不同" in answer.summary
    assert {"herb": "麻黄", "青岚汤": "—", "白露汤": "三两"} in answer.table.rows
    assert "只见于此方条文的：无汗、喘" in answer.text


@pytest.mark.parametrize(
    ("question", "wanted", "unwanted"),
    [
        ("用枳实而不用黄连的方", ("枳实",), ("黄连",)),
        ("不含麻黄、桂枝但有附子的方", ("附子",), ("麻黄", "桂枝")),
        ("有没有芍藥配大棗的方", ("白芍", "大枣"), ()),
        ("含没药的方", ("没药",), ()),
    ],
)
def test_wanted_and_unwanted_drugs(question, wanted, unwanted):
    drugs = asked_drugs(question)
    assert (drugs.wanted, drugs.unwanted) == (wanted, unwanted)


def test_the_canons_recipes_have_as_many_drugs_as_they_count(full):
    with full.open() as snapshot:
        rows = next(stored.rows for stored in snapshot.books if stored.book.title == "伤寒论")
        counted = [recipe for recipe in snapshot.facts_in(Recipe, rows) if recipe.counted]
    assert len(counted) > 100
    assert [recipe.name for recipe in counted if recipe.listed != recipe.counted] == []


def test_a_clause_is_not_filed_under_the_previous_formulas_heading():
    book, section = Book("试注", "", "", "catalog", ""), ("呕吐篇", "茱萸汤方")
    own, following = (
        Passage("", book, section, text) for text in ("干呕者，茱萸汤主之。", "呕而肠鸣者，半夏泻心汤主之。")
    )
    assert (own.address, following.address) == ("《试注·呕吐篇·茱萸汤方》", "《试注·呕吐篇》")


def test_a_verse_is_also_given_without_its_notes(full):
    assert "小建中汤芍药多，桂姜甘草大枣和。" in full.ask("小建中汤的方歌").text


def test_a_family_has_its_members_and_what_each_changes(full):
    rows = {row["name"]: row["drugs"] for row in full.ask("桂枝汤的类方").table.rows}
    assert rows["桂枝去芍药加附子汤"] == "去白芍，加附子"
    assert "白虎汤" not in rows


def test_a_tag_is_told_as_the_use_and_an_unknown_drug_is_marked(tmp_path):
    (tmp_path / "标签方书.md").write_text(TAGGED, "utf-8")
    library = Library(tmp_path / "home")
    library.ingest(tmp_path / "标签方书.md")
    assert "标有“阴疽”" in library.ask("春晖汤主治什么").summary
    assert column(library.ask("哪些方子含有麻黄"), "drugs") == ["熟地黄 白芥子 秦观（？） 麻黄"]


@pytest.mark.parametrize(
    ("question", "told", "untold"),
    [
        ("乌梅丸主治什么", "蛔虫", "脉"),
        ("炙甘草汤怎么煎服", "用清酒七升、水八升煎；阿胶最后放入药汁里化开", "后下"),
        ("血府逐淤汤的组成", "血府逐瘀汤", "血腑"),
        ("独活寄生汤出自哪本书", "最早见于唐", "最早见于宋"),
        ("桂枝汤去芍药加附子是什么方", "叫作桂枝去芍药加附子汤", "桂枝附子汤"),
    ],
)
def test_a_summary_says_only_what_is_so(full, question, told, untold):
    summary = full.ask(question).summary
    assert told in summary
    assert untold not in summary


def test_the_changes_of_a_formula_are_not_those_of_one_with_a_like_name(full):
    assert "四逆加人参汤" not in full.ask("四逆散的加减法").text
    assert "四逆加人参汤" in full.ask("四逆汤的加减法").text
