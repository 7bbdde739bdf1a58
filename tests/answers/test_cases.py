"""Cases, sequels and single complaints, from the question to the answer."""

import pytest

from ragcore import Library
from ragcore.knowledge.cases.case import Case
from ragcore.lexicon.usage import pictures

TEXTBOOK_CASE = "怕冷发烧，不出汗，浑身疼，腰也疼，脉浮紧"


def formulas(answer):
    return [match["formula"] for match in answer.matches]


@pytest.mark.parametrize("question", [TEXTBOOK_CASE, "怕冷發燒，不 出汗,渾身疼，腰也疼，脈浮緊"])
def test_a_case_is_matched_with_the_clause_that_gives_the_formula(sampler, question):
    answer = sampler.ask(question)
    first = answer.matches[0]
    assert first["formula"] == "麻黄汤" and "无汗" in first["matched"] and not first["opposed"]
    assert answer.citations[first["citation"] - 1].passage.book.title == "伤寒论"
    assert "不是诊断" in answer.summary and 2 <= len(answer.matches) <= 4


def test_one_opposed_finding_changes_the_formula(sampler):
    assert formulas(sampler.ask("头痛发热，恶风，汗出，脉浮缓，用什么方"))[0] == "桂枝汤"
    assert "桂枝汤" not in formulas(sampler.ask("头痛发热，恶风，无汗，脉浮紧，用什么方"))


def test_a_cold_case_gets_no_formula_for_heat(sampler):
    found = formulas(sampler.ask("手脚冰凉，大便稀，吃点凉的就肚子疼，舌头胖有齿痕"))
    assert found[0] == "理中丸"
    assert not {f for p in pictures() if p.pattern.heat > 0 for f in p.first} & set(found)


def test_what_follows_a_formula_is_not_that_formula(sampler):
    assert formulas(sampler.ask("服桂枝汤，大汗出后，大烦渴不解，脉洪大者用什么方"))[0] == "白虎加人参汤"


def test_a_formula_that_the_library_lacks_is_named_and_not_cited(sampler):
    answer = sampler.ask("患者胁肋隐痛，口干咽燥，两目干涩，心中烦热，舌红少苔，脉细弦而数。用什么方？")
    assert "一贯煎，书库中没有" in answer.summary and "一贯煎" not in formulas(answer)


def test_a_formula_of_ones_own_book_matches(write):
    library = Library()
    library.ingest(write("家传方.txt", "耳鸣，足跟痛，鼻干，呃逆，夜尿多者，松风饮主之。\n头痛者，竹露汤主之。\n"))
    assert formulas(library.ask("患者夜尿多，鼻干，耳鸣，足跟痛，时有呃逆，脉细。用什么方？"))[0] == "松风饮"


def test_too_little_asks_for_a_finding_that_would_decide(sampler):
    answer = sampler.ask("患者脉弦，苔白，用什么方")
    assert answer.fit != "direct" and "若能补充" in answer.summary


def test_a_figure_of_speech_is_guessed_but_never_against_what_was_said():
    assert "咽干" in Case("嗓子直冒烟").findings.present
    assert "咽干" not in Case("嗓子不干，嗓子直冒烟").findings.present


def test_a_complaint_is_answered_with_its_kinds(full):
    answer = full.ask("失眠怎么治")
    assert "归脾汤" in [row["formula"] for row in answer.table.rows]
    assert len(answer.citations) >= len(answer.table.rows) >= 3


def test_a_child_is_offered_no_formula_whose_drugs_are_unknown(full):
    assert "白饼子" not in "".join(citation.quote for citation in full.ask("小孩不爱吃饭怎么办").citations)


def test_every_picture_has_findings():
    assert [p.text for p in pictures() if not p.findings.present] == []


def test_morning_sickness_told_with_other_signs_is_read_as_such_and_says_what_was_kept_back(full):
    answer = full.ask("怀孕两个月，吃啥吐啥，吐清口水，浑身没劲，老想睡，嘴里没味")
    assert "恶阻" in answer.summary and "香砂六君子汤" not in formulas(answer)
    assert "withheld" in [note.kind for note in answer.notes]
