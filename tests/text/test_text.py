import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragcore import text

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)
prose = st.text(
    st.sampled_from("太陽病發熱汗出者欬脇也，。！？；：（）“”\n 　Ａa1𧏾\x1b") | st.characters(), max_size=80
)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("乾薑", "干姜"),
        ("欬逆", "咳逆"),
        ("五藏六府", "五臟六腑"),
        ("黃耆", "黄芪"),
        ("茵蔯", "茵陈"),
        ("ＱＬ－07", "ql07"),
        ("麻⻩汤治中⻛⻣痛", "麻黄汤治中风骨痛"),
        ("発熱悪寒倶帰薬", "发热恶寒俱归药"),
        ("㣲冝乆㵼", "微宜久泻"),
        ("附子¹9克①", "附子9克"),
        ("黄\ue123汤", "黄□汤"),
    ],
)
def test_scripts_and_variants_have_one_key(one, other):
    assert text.key(one) == text.key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("二十九", "二十丸"),
        ("证", "症"),
        ("瘀", "淤"),
        ("弁", "辨"),
        ("欠", "缺"),
        ("黄\ue123汤", "黄汤"),
        ("\U00031350", ""),
    ],
)
def test_different_characters_stay_different(one, other):
    assert text.key(one) != text.key(other)


def test_display_keeps_variants_and_reads_context():
    assert text.simplify("乾坤 乾薑 欬 茵蔯") == "乾坤 干姜 欬 茵陈"


@quick
@given(prose)
def test_folding_keeps_offsets_and_is_idempotent(sample):
    folded = text.fold(sample)
    assert len(folded) == len(sample)
    assert "".join(folded[offset] for offset in text.key_offsets(sample)) == text.key(sample)
    assert text.key(text.key(sample)) == text.key(sample)


@quick
@given(prose, prose)
def test_a_key_does_not_depend_on_context(one, other):
    assert text.key(one + other) == text.key(one) + text.key(other)


@quick
@given(prose)
@pytest.mark.parametrize("split", [text.sentence_spans, text.statement_spans])
def test_splitting_loses_nothing(split, sample):
    assert "".join("".join(sample[start:end] for start, end in split(sample)).split()) == "".join(sample.split())


def test_an_aside_does_not_end_a_sentence():
    assert text.sentences("人参（有嗽去之。）三分。水煎。（《局方》）又方") == [
        "人参（有嗽去之。）三分。",
        "水煎。（《局方》）",
        "又方",
    ]


def test_a_dot_ends_a_sentence_unless_it_is_part_of_something():
    parts = ["一.宜吴茱萸汤, 每服4.5克.", "见《素问.举痛论》卷上.", "云云...而止."]
    assert text.sentences(" ".join(parts)) == parts


def test_phrases_parted_by_full_stops_are_joined_into_statements():
    sample = "若血虚者。心烦不寐。口干舌燥。宜归脾汤。若痰盛者。胸闷呕恶。不可服此。宜温胆汤。"
    assert [sample[a:b] for a, b in text.statement_spans(sample)] == [sample[:20], sample[20:]]


@quick
@given(prose)
def test_printable_text_has_no_controls(sample):
    clean = text.printable("\x1b[31m" + sample + "\x1b]0;title\x07")
    assert "\x1b" not in clean
    assert clean.encode().decode() == clean


@pytest.mark.parametrize(
    ("numeral", "value"), [("96", 96), ("十二", 12), ("三百零六", 306), ("一○二", 102), ("八三", 83), ("廿九", 29)]
)
def test_numerals(numeral, value):
    assert text.to_int(numeral) == value
