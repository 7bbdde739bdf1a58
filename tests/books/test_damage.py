import pytest

from ragcore.books import Paragraph
from ragcore.books.damage import looks_damaged
from ragcore.books.editorial import editorial_spans
from ragcore.books.formulas import DIRECTIONS, is_ingredients
from ragcore.books.losses import DROPS_CHARACTERS, loss_marker
from ragcore.text.doses import DOSE_SIGN


@pytest.mark.parametrize(
    "text",
    ["主□□咳逆。", "治KT疮。", "HT而不止。", "治中风，口 不开，痰盛。", "龙胆草（酒炒） 黄芩（炒", "治咳逆，上气不"],
)
def test_losses_are_noticed(text):
    assert looks_damaged(text)


@pytest.mark.parametrize("text", ["胃不和则卧不安。", "桂枝三两 芍药三两 甘草二两", "其方曰：", "青岚汤"])
def test_sound_text_is_not_suspected(text):
    assert not looks_damaged(text)


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("治中风，口 不开，痰盛。", "治中风，口□不开，痰盛。"),
        ("用参、 、术，去 ，温服。", "用参、□、术，去□，温服。"),
        ("项背强KT KT ，反汗出。", "项背强□□，反汗出。"),
        ("桂枝（三两） 芍药 甘草（二两）", None),
        ("青岚汤 治夜咳。 白石散 治头痛。", None),
        ("督脉者, 起于下极， 至鼻而止, 别走任脉.", None),
    ],
)
def test_lost_characters_are_shown(text, marked):
    assert loss_marker(DROPS_CHARACTERS, [Paragraph((), text)])(text) == (marked or text)
    assert loss_marker("", [])(text) == text


def test_editors_notes_are_told_from_doses_and_the_authors_asides():
    text = "传道（导的通假字）之腑（別本作府）（明抄本作腑）。紫参（五两，一作三两）半夏（洗，切）日（一日一作）人参（有嗽去之）"
    assert [text[start:end] for start, end in editorial_spans(text)] == [
        "（导的通假字）",
        "（別本作府）",
        "（明抄本作腑）",
        "，一作三两",
    ]


def test_doses():
    assert DOSE_SIGN.findall("桂枝三两半，大枣十二枚，各等分，黄芪 12.5 g，3克，三焦，上等，12片") == [
        "三两", "十二枚", "等分", "12.5 g", "3克",
    ]  # fmt: skip


@pytest.mark.parametrize(
    "opening",
    ["上二味", "右件", "以上为", "已上各", "用水三升", "加水一碗", "长流水二盏", "白水一钟", "水煎", "共为末",
     "各研细末", "为末", "研末", "每服", "炼蜜丸", "蜜丸", "加姜煎"],
)  # fmt: skip
def test_directions_do_not_count_against_a_list(opening):
    assert DIRECTIONS.match(opening)
    assert is_ingredients(f"桂枝三两{opening}，去滓，温服，汗出者止，不必尽剂也。")


def test_prose_with_a_dose_is_no_list():
    assert not is_ingredients("若渴者，去半夏，加人参一两，白虎汤主之。")
