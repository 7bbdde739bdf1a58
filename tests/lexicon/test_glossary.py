import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragcore.lexicon.entries import DATA
from ragcore.lexicon.glossary import glossed_words, glosses_in, senses_of
from ragcore.lexicon.sure_glosses import sure_glosses_in
from ragcore.text import fold

LINE = re.compile(r"(?P<words>[^\s{}]+) (?:[a-zà-ǜ']+ )?[^a-z{}\s][^{}]*?(?P<cues> \{[^{}]+\})?")


def gloss_of(word, sentence):
    return next((gloss.gloss for gloss in glosses_in(sentence) if gloss.term == word), None)


def test_every_line_is_well_formed_and_a_word_has_one_sense_without_cues():
    uncued = Counter()
    for path in (DATA / "glossary").glob("*.txt"):
        for line in path.read_text("utf-8").splitlines():
            if not re.fullmatch(r"#.*|\[[0-3]( canon)?\]", line):
                entry = LINE.fullmatch(line)
                assert entry, line
                uncued.update(set() if entry["cues"] else set(fold(entry["words"]).split("/")))
    assert len(uncued) > 6000
    assert [word for word, count in uncued.items() if count > 1] == []


@pytest.mark.parametrize(
    ("word", "sentence", "sense"),
    [
        ("内", "去滓，内芒硝", "放入"),
        ("内", "病在内", "里面"),
        ("伤", "冬伤于寒", "被……所伤"),
        ("道", "液道开，故泣涕出焉", "通道"),
        ("太阳", "太阳司天之政", "寒水"),
        ("六合", "以水六合", "十分之一升"),
        ("差", "渴不差者", "病好了"),
        ("数", "其脉反数", "快"),
        ("数", "苦渴数饮", "屡次"),
        ("分", "秋刺冬分", "部位"),
        ("分", "去滓，分二服", "分成"),
        ("过", "五脏有过", "病变"),
        ("下焦", "以下焦虚有寒", "肚脐以下"),
        ("阳气", "阴气未动，阳气未散", "温养"),
        ("燥湿", "寒暑燥湿风火", "燥气和湿气"),
        ("能", "能冬不能夏", "耐"),
        ("湿遏热伏", "苔白而底绛者，湿遏热伏也", "郁伏"),
        ("命门", "太阳根于至阴，结于命门", "眼睛"),
        ("徐疾", "刺之徐疾", "进针"),
        ("中风", "太阳中风，发热汗出", "表证"),
        ("中风", "中风口眼㖞斜，半身不遂", "脑卒中"),
    ],
)
def test_a_word_gets_the_sense_that_fits_its_sentence(word, sentence, sense):
    assert sense in gloss_of(word, sentence)


def test_a_word_in_its_everyday_sense_is_left_alone():
    assert gloss_of("能", "其人能言") is None
    assert glosses_in("头痛，咳嗽") == []


def test_every_word_is_loaded_folded():
    # A character that fails here belongs in glossary._OLD_FORMS.
    assert {character for word in glossed_words() for character in word if fold(character) != character} == set()


def test_a_word_is_not_cut_out_of_another():
    assert gloss_of("转气", "入营犹可透热转气") is None
    assert gloss_of("合病", "百合病不解") is None
    assert [gloss.term for gloss in glosses_in("补中焦") if len(gloss.term) > 1] == ["中焦"]
    assert gloss_of("阴阳", "太阴阳明") is None


@pytest.mark.parametrize(
    ("word", "sentence"),
    [
        ("薄", "其人素薄"),
        ("清", "则小便必清白"),
        ("中气", "视其睡，口中气温"),
        ("阴阳交", "有阴阳交合之象"),
        ("大水", "则梦大水"),
        ("伤寒", "《伤寒一得》云"),
        ("自收", "枇杷颠倒自收功"),
    ],
)
def test_a_doubtful_gloss_is_not_offered_unasked(word, sentence):
    assert word not in [gloss.term for gloss in sure_glosses_in(sentence, is_canon=False)]


def test_hard_words_and_cued_senses_are_offered_unasked():
    found = sure_glosses_in("手足厥逆，谵语者，哕。去滓，内芒硝", is_canon=False)
    assert {"厥逆", "谵语", "哕", "去滓", "内"} <= {gloss.term for gloss in found}


def test_a_short_phrase_of_the_canon_is_offered_only_there():
    assert sure_glosses_in("皮里", is_canon=True)
    assert "皮里" not in [gloss.term for gloss in sure_glosses_in("皮里", is_canon=False)]


def test_a_modern_word_is_not_read_into_an_old_text():
    assert senses_of("上火")[0].is_modern
    assert gloss_of("上火", "更上火微煮令沸") is None


@pytest.mark.parametrize(
    ("character", "sentence"),
    [("房", "乳房红肿"), ("丘", "出于丘墟"), ("原", "《素问玄机原病式》"), ("歌", "【方歌】")],
)
def test_a_character_is_not_glossed_inside_a_word_a_name_or_a_title(character, sentence):
    assert gloss_of(character, sentence) is None


def test_a_cue_counts_only_in_its_own_sentence():
    assert "脉" in gloss_of("细", "脉来细")
    assert "脉" not in gloss_of("细", "诊其脉。研细")


def test_a_name_is_not_glossed_character_by_character():
    assert [gloss.term for gloss in glosses_in("白术、厚朴")] == ["白术", "厚朴"]


def test_a_word_by_itself_has_all_its_senses():
    assert {"nà", ""} <= {sense.reading for sense in senses_of("内")}


def test_a_rare_character_inside_a_word_is_given_its_reading():
    assert senses_of("干哕")[0].reading == "哕 yuě"


def test_traditional_characters_get_the_same_glosses():
    assert [g.gloss for g in glosses_in("項背強，惡風，譫語")] == [g.gloss for g in glosses_in("项背强，恶风，谵语")]


@settings(derandomize=True, max_examples=100)
@given(st.text("太阳病恶寒脉浮数内差哕之不，。（） a𠘧\0", max_size=30))
def test_every_glossed_word_is_in_the_text(text):
    assert all(gloss.term in text and gloss.gloss for gloss in glosses_in(text))
