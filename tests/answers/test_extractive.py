import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragcore.answers.excerpts import excerpt
from ragcore.books import Book, Passage
from ragcore.text import key, sentence_spans


def passage(text):
    return Passage("id", Book("书", "", "", "user", ""), (), text)


def quoted(text, words):
    start = text.index(words)
    return excerpt(passage(text), (start, start + len(words)), 0).text


def test_a_quotation_keeps_the_contraindication_after_it():
    text = "春日天气和暖，草木皆已生发。身疼无汗而烦躁者，大青龙汤主之。若脉微弱，汗出恶风者，不可服之。他病另论。"
    assert quoted(text, "大青龙") == "身疼无汗而烦躁者，大青龙汤主之。若脉微弱，汗出恶风者，不可服之。"


def test_a_quotation_keeps_the_condition_before_it():
    assert quoted("其脉浮而紧，无汗而喘者。宜麻黄汤发其汗而自愈也。", "麻黄").startswith("其脉浮而紧")


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text("不可汗者也宜汤若，。？\n", min_size=1, max_size=120).filter(key), st.integers(0, 200), st.data())
def test_a_quotation_is_whole_sentences_of_its_passage(text, room, data):
    spans = sentence_spans(text)
    start, end = data.draw(st.sampled_from(spans))
    quote = excerpt(passage(text), (start, end), room).text
    assert quote in {text[a:b] for a, _ in spans for _, b in spans if a <= start and b >= end}


@pytest.fixture(params=["sampler", "full"])
def library(request):
    return request.getfixturevalue(request.param)


def test_a_complaint_is_answered_under_its_classical_name(library):
    answer = library.ask("失眠怎么治")
    assert "不得眠" in answer.summary
    assert len({citation.passage.book.title for citation in answer.citations}) >= 2
    assert all(key(c.quote) in c.passage.key and c.quote in answer.text for c in answer.citations)
    assert "see_doctor" in [note.kind for note in answer.notes]


def test_a_named_book_is_the_only_one_cited(library):
    citations = library.ask("黄帝内经里关于失眠怎么说？").citations
    assert {citation.passage.book.title for citation in citations} == {"素问", "灵枢"}
    assert "逆调论" in {citation.section for citation in citations}


def test_a_composition_leads_with_the_whole_list(library):
    first = library.ask("小柴胡汤的组成").citations[0]
    assert first.passage.book.title == "伤寒论"
    assert all(drug in first.quote for drug in ("柴胡（半斤）", "黄芩", "人参", "半夏", "甘草", "生姜", "大枣", "以水"))


def test_a_comparison_has_both_sides(library):
    answer = library.ask("麻黄汤和桂枝汤有什么区别")
    headings = [block.text for block in answer.blocks if block.kind == "heading"]
    assert {"麻黄汤", "桂枝汤", "麻黄汤的组成", "桂枝汤的组成"} <= set(headings)


def test_a_saying_is_traced_even_from_the_wrong_book(library):
    answer = library.ask("灵枢里“邪之所凑”的下一句是什么")
    assert answer.citations[0].passage.book.title == "素问"
    assert "其气必虚" in answer.citations[0].quote


def test_a_modern_disease_is_only_discussed_under_a_classical_name(library):
    opening = library.ask("糖尿病怎么治").summary
    assert "消渴" in opening
    assert "并不等同" in opening


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("今天天气怎么样?", "与中医古籍无关"),
        ("紫霄丹用量多少", "紫霄丹"),
        ("《伤感论》讲什么", "伤寒论"),
        ("难经里的银翘散是什么", "温病条辨"),
        ("二甲双胍一天吃几片", "现代医学"),
    ],
)
def test_declines_with_the_reason(library, question, reason):
    answer = library.ask(question)
    assert (answer.status, answer.citations) == ("abstained", ())
    assert reason in answer.text


def test_an_answer_from_the_sampler_says_so(sampler):
    answer = sampler.ask("失眠怎么治")
    assert answer.library == "sampler"
    assert "tcm ingest" in answer.notes[-1].text


def test_a_traditional_book_is_simplified_only_for_a_simplified_question(sampler, write):
    sampler.ingest(write("驗方.txt", "青嵐湯治頭痛發熱，脈浮者。"))
    assert sampler.ask("青岚汤治什么").citations[0].quote == "青岚汤治头痛发热，脉浮者。"
    assert sampler.ask("青嵐湯治什麼").citations[0].quote == "青嵐湯治頭痛發熱，脈浮者。"


def test_a_damaged_list_is_never_shown_as_the_whole_formula(full):
    answer = full.ask("医方集解龙胆泻肝汤的组成")
    assert "不是全方" in answer.text
    assert "damaged" in [note.kind for note in answer.notes]


def test_a_lay_answer_does_not_lead_with_a_poison(sampler, write):
    book = "# 疣论\n## 疣目\n疣目，以水银、砒霜研末涂之，立落。\n## 千日疮\n疣目，以薏苡仁煮粥常食之，久则自落。"
    sampler.ingest(write("疣论.md", book))
    assert "薏苡仁" in sampler.ask("手上长瘊子怎么办").citations[0].quote


def test_directions_are_shown_to_their_last_prohibition(library):
    assert "禁生冷" in library.ask("桂枝汤的组成").citations[0].quote


def test_a_question_about_contraindications_leads_with_them(library):
    answer = library.ask("大青龙汤有什么禁忌")
    assert "不可服之" in answer.citations[0].quote
    assert "not_stated" not in [note.kind for note in answer.notes]


def test_what_is_known_today_comes_before_old_praise_of_a_poison(library):
    assert library.ask("附子能长期吃吗").text.startswith("附子有毒（乌头碱）")


def test_someone_pregnant_is_not_offered_what_pregnancy_forbids(sampler, write):
    book = "# 胎产\n## 甲\n妊娠大便不通，以大黄、桃仁煎服。\n## 乙\n妊娠大便不通，以蜂蜜调服之，润之自通。"
    sampler.ingest(write("胎产.md", book))
    answer = sampler.ask("怀孕了便秘怎么办")
    assert answer.text.startswith("孕期不要自行用药")
    assert "蜂蜜" in answer.text
    assert "桃仁" not in answer.text


def test_a_misremembered_saying_is_not_confirmed(library):
    answer = library.ask("诸风掉眩皆属于肾对吗")
    assert "没有与所问一字不差" in answer.blocks[0].text
    assert "皆属于肝" in answer.citations[0].quote


def test_notes_in_todays_words_are_found(write):
    from ragcore import Library

    library = Library()
    library.ingest(
        write("笔记.md", "## 失眠\n失眠多因心脾两虚，常用安眠定志汤。\n## 安眠定志汤\n酸枣仁30g，茯神15g，远志10g")
    )
    assert "心脾两虚" in library.ask("失眠怎么治").text
    assert library.show("安眠定志汤").kind == "formula"
    assert "《伤寒论》" in library.ask("伤寒论第96条").text


def test_the_usual_formula_wins_over_a_namesake(sampler, write):
    odd = "朝代：宋\n\n四神丸\n荜澄茄一两 木香一两 香附二两\n上为末。"
    usual = "朝代：清\n\n四神丸\n补骨脂四两 肉豆蔻二两 五味子二两 吴茱萸一两\n上为末。"
    sampler.ingest(write("甲.txt", odd), write("乙.txt", usual))
    assert "补骨脂" in sampler.ask("四神丸的组成").citations[0].quote
