import json

import pytest

from ragcore import Library, reports
from ragcore.agent.context import Context
from ragcore.agent.registry import TOOLS
from ragcore.question.intent import Intent
from ragcore.question.meaning import asked_words
from ragcore.question.references import find_references

CLAUSE = "太阳病，头痛，发热，汗出，恶风，桂枝汤主之。"
FOODS = """# 食忌录

## 果部

凡柿不可与蟹同食，令人腹痛作泻。

## 甘草

味甘平。反大戟、芫花、甘遂。

## 方

补血汤方

黄芪（一两） 当归（二钱）

右二味，水煎服。
"""


def call(library, name, **arguments):
    with library.open() as snapshot:
        return TOOLS[name].function(Context(snapshot, Intent("")), **arguments)


def test_a_clause_is_explained_by_its_address_its_id_or_its_words(sampler):
    by_address = sampler.explain("伤寒论第13条")
    passage = by_address.sources[0].passage
    assert passage.clause == 13 and "怕风" in by_address.plain[0].text
    for asked in (passage.id, CLAUSE, "太陽病 頭痛 發熱 汗出 惡風 桂枝湯主之"):
        explained = sampler.explain(asked)
        assert (explained.sources[0].passage, explained.plain) == (passage, by_address.plain)


def test_a_part_of_a_clause_gets_the_whole_rendering_and_says_so(sampler):
    (plain,) = sampler.explain("啬啬恶寒，淅淅恶风").plain
    assert "上下文" in plain.label and "桂枝汤" in plain.text


def test_words_from_elsewhere_are_glossed_with_no_source(sampler):
    explained = sampler.explain("某翁年七十，忽患哕逆，旬日不瘥")
    assert not explained.sources and {"哕逆", "瘥"} <= {gloss.term for gloss in explained.glosses}


def test_a_users_own_copy_gets_the_rendering(write):
    library = Library()
    library.ingest(write("抄本.txt", "太陽病。頭痛。發熱。汗出。惡風。桂枝湯主之。"))
    (passage,) = reports.opened_json(library.show("桂枝汤主之", books=["抄本"]), plain=True)["passages"]
    assert passage["book"] == "抄本" and "怕风" in passage["plain"]


def test_an_answer_shows_the_rendering_apart_from_the_quotation(sampler):
    answer = sampler.ask("伤寒论第14条")
    kinds = {block.kind for block in answer.blocks if "白话（模型译）" in block.text}
    assert kinds == {"remark"} and "僵硬" in answer.citations[0].plain and "僵硬" not in answer.citations[0].quote
    assert len(answer.glosses) <= 5


def test_a_rendering_is_never_verified_as_a_quotation(sampler):
    rendering = sampler.explain(CLAUSE).plain[0].text
    assert sampler.verify(f"《伤寒论》曰：“{rendering}”")[0].verdict != "verified"


@pytest.mark.parametrize(
    ("question", "asked"),
    [
        ("请问哕是什么意思？", ("哕", "")),
        ("伤寒论里的“消息”指什么", ("消息", "")),
        ("医生说我脾虚湿盛是啥意思啊", ("脾虚湿盛", "")),
        ("项背强几几的几几怎么读", ("几几", "项背强几几")),
        ("“内诸药”中的“内”字是什么意思", ("内", "内诸药")),
        ("帮我翻译一下：阳化气，阴成形", ("阳化气，阴成形", "")),
    ],
)
def test_the_words_asked_about_are_told_from_the_asking(sampler, question, asked):
    with sampler.open() as snapshot:
        assert asked_words(question, find_references(question, snapshot).rest) == asked


def test_asking_what_a_word_means_gives_its_meaning_first(sampler):
    answer = sampler.ask("谵语是什么意思")
    assert "说胡话" in answer.summary and "模型" in answer.summary


def test_the_command_takes_a_batch_and_says_when_it_knows_nothing(sampler, tcm):
    lines = tcm("explain", "--json", "--batch", "-", stdin=f"哕\n{CLAUSE}\n。\n").stdout.splitlines()
    word, clause, empty = map(json.loads, lines)
    assert word["glosses"][0]["reading"] == "yuě" and word["plain"] is None
    assert clause["sources"][0]["clause"] == 13 and empty["status"] == "error"
    assert tcm("explain", "qwerty").returncode == 3


@pytest.mark.parametrize(
    ("one", "other", "verdict"),
    [("螃蟹", "柿子", "不宜"), ("甘遂", "甘草", "不宜"), ("黄芪", "当归", "有同用的"), ("大戟", "芫花", "没有说")],
)
def test_two_things_together_get_a_no_a_yes_or_silence(write, one, other, verdict):
    library = Library()
    library.ingest(write("食忌录.md", FOODS))
    draft = call(library, "checkTogether", one=one, other=other)
    assert verdict in draft.summary and bool(draft.quotes) == (verdict != "没有说")


def test_a_season_reaches_the_books_advice(full):
    answer = full.ask("三伏天要注意什么")
    assert answer.summary.startswith("三伏属夏季") and answer.citations[0].quote.startswith("夏三月")


def test_a_saying_is_found_across_an_editions_comma(full):
    assert full.ask("胃不和则卧不安是什么意思").citations[0].passage.book.title == "素问"
