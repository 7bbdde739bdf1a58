"""Where a formula's entry ends, what follows a treatment, and where two formulas are told apart."""

import pytest

from ragcore import Library
from ragcore.extract.recipes.tidying import tidied

BOOK = """---
title: 试验方论
author: 佚名
dynasty: 清
---
# 卷一

发热，汗出，恶风者，青岚汤主之。

青岚汤方

桂枝（三两） 芍药（三两） 甘草（二两） 防风（一两）

右四味，以水七升，煮取三升，温服一升。若汗出不止者，以米粉扑之，止后服。

桂枝辛温为君，芍药酸寒为臣，故以甘草和之。

土虚者，加白术二两。气虚者，加人参一两。

〔气冲〕 紫云汤 见卷三。

桂枝之辛以降冲，甘草之甘以补中也。若咳者，加细辛一两。

# 白露汤

无汗而喘者，白露汤主之。

白露汤方

桂枝（二两） 麻黄（三两） 甘草（二两）

右三味，以水九升，煮取二升。

此方与青岚汤不同，彼治有汗，此治无汗也。

# 卷三

误下后，腹胀满，不能食者，厚朴温胃汤主之。

腹胀满，不能食，大便难者，枳实通幽汤主之。
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sequels")
    (folder / "book.md").write_text(BOOK, "utf-8")
    library = Library(folder / "home", offline=True)
    library.ingest(folder / "book.md")
    return library


def under(answer, heading):
    return answer.text.partition(f"{heading}\n")[2].partition("\n\n")[0]


def test_an_entry_ends_at_the_title_of_a_formula_whose_drugs_are_elsewhere(library):
    explained = under(library.ask("青岚汤的方解"), "方解")
    assert "桂枝辛温为君" in explained and "降冲" not in explained
    assert "细辛" not in under(library.ask("青岚汤怎么加减"), "加减")


def test_a_change_is_quoted_with_its_neighbours(library):
    assert "土虚者，加白术二两。气虚者，加人参一两。" in library.ask("青岚汤证兼气虚怎么加减").text


def test_a_comparison_finds_the_sentence_that_calls_one_side_this_formula(library):
    assert "彼治有汗，此治无汗" in under(library.ask("青岚汤与白露汤的区别"), "书中的辨别")


def test_what_follows_a_treatment_is_a_clause_that_tells_of_it(library):
    shown = under(library.ask("误下后腹胀满、不能食，下一步用什么方"), "书中的处理")
    assert "厚朴温胃汤" in shown and "枳实通幽汤" not in shown


def test_what_follows_a_formula_may_be_in_its_directions(library):
    assert "以米粉扑之" in under(library.ask("服青岚汤后汗出不止，下一步怎么办"), "书中的处理")


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("仿金匮酸枣仁汤", "金匮酸枣仁汤"),
        ("口燥咽干竹叶汤", "竹叶汤"),
        ("咳逆倚息不得卧小青龙汤", "小青龙汤"),
        ("空心盐汤下七十丸", ""),
        ("升阳除湿防风汤", "升阳除湿防风汤"),
    ],
)
def test_a_name_loses_the_words_that_ran_on_to_it(written, name):
    assert tidied(written, frozenset(["竹叶", "防风"])) == name
