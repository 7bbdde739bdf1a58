"""Whose words are wanted, what the books say of their own past, and the lines that the tools add themselves."""

import pytest

from ragcore.lexicon.landmarks import sets_named
from ragcore.question.authors import judged_in
from ragcore.question.understand import understand


def quotes(answer):
    return "".join(citation["quote"] for citation in answer.to_json()["citations"])


@pytest.mark.parametrize(
    ("question", "judged"),
    [("修园怎么评价张景岳", ["张介宾"]), ("张锡纯是否赞同丹溪", ["朱震亨"]), ("成无己和吴谦对此的看法", [])],
)
def test_a_man_who_is_judged_is_told_from_one_who_speaks(question, judged):
    assert [man.name for man in judged_in(question)] == judged


@pytest.mark.parametrize(
    ("question", "names"), [("五脏各恶什么", ["五脏所恶"]), ("第六十四难讲了哪些", []), ("七气汤各药的用量", [])]
)
def test_a_set_is_named_only_by_its_whole_name(question, names):
    assert [known.name for known, _ in sets_named(question)] == names


def test_a_book_older_than_the_speaker_is_the_subject_and_not_the_place(full):
    with full.open() as snapshot:
        intent = understand("陈修园对《本草纲目》的看法", snapshot)
        assert [book.title for book in intent.books] == ["医学三字经"]
        assert not understand("王肯堂怎样形容《伤寒论》", snapshot).books


def test_a_man_with_no_book_is_found_where_he_is_quoted(full):
    assert "程知曰：三阴表法" in quotes(full.ask("程知对麻黄附子细辛汤证的看法"))


def test_a_book_is_said_to_lack_a_word_and_its_first_use_is_given(full):
    answer = full.ask("内经里有没有“痰”字")
    assert "正文中没有“痰”" in answer.text
    assert "胸中痰结" in quotes(answer)


def test_a_lacking_book_is_described_from_one_that_the_library_has(full):
    answer = full.ask("《医宗必读》的作者是谁")
    assert "书库里没有《医宗必读》" in answer.text
    assert "李中梓" in quotes(answer)


def test_a_history_dates_a_quoted_man_by_his_own_time(full):
    text = full.ask("中风的历史沿革").text
    assert text.index("年 · 刘完素") < text.index("年 · 《丹溪心法》") < text.index("年 · 《景岳全书》")


def test_a_named_rhyme_gives_only_the_points_of_the_line_asked_about(full):
    summary = full.ask("百症赋里耳聋取什么穴").text.split("\n")[0]
    assert "听会" in summary
    assert "水沟" not in summary


def test_the_depth_of_a_point_comes_first(full):
    assert "针三分" in full.ask("合谷针多深").to_json()["citations"][0]["quote"]
