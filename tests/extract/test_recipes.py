import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragcore.books import Book, Passage
from ragcore.extract.recipes.reading import read_recipes
from ragcore.lexicon.drugs import usual_name

BOOK = Book("试方", "", "", "user", "")


def read(*texts, heading="卷一"):
    passages = [Passage(str(row), BOOK, (heading,), text, row=row) for row, text in enumerate(texts)]
    return read_recipes(passages)


def drugs(recipe):
    return " ".join(item.herb + item.dose for item in recipe.ingredients)


@pytest.mark.parametrize(
    ("text", "name", "listed"),
    [
        ("青岚汤方\n麻黃（去節） 芍藥 桂枝（去皮，各三兩） 半夏（半升，洗）\n右四味，以水一斗煮。", "青岚汤", "麻黄三两 白芍三两 桂枝三两 半夏半升"),
        ("青岚汤方\n甘草干地黄白术附子（炮）各三两灶中黄土半斤右五味，以水八升。", "青岚汤", "甘草三两 生地黄三两 白术三两 附子三两 灶心土半斤"),
        ("青岚汤方\n芍药三两半夏半升桂一两术二两蜜一升\n右五味，煮。", "青岚汤", "白芍三两 半夏半升 肉桂一两 白术二两 蜂蜜一升"),
        ("青岚散 治头痛。\n川芎 白芷\n上等分，为末。", "青岚散", "川芎等分 白芷等分"),
        ("〔肝火〕青岚饮 归 芍 苓 术（各一钱） 甘草（五分）", "青岚饮", "当归一钱 白芍一钱 茯苓一钱 白术一钱 甘草五分"),
        ("头风：《经验方》青岚散：治偏头痛。用川芎一两，细辛（去叶）半两，为末。", "青岚散", "川芎一两 细辛半两"),
        ("治唾中有脓血牵胸胁痛五味子汤方。\n五味子、桔梗（各三两）、桑根、白皮（五两）。\n右三味㕮咀。", "五味子汤", "五味子三两 桔梗三两 桑白皮五两"),
        ("少腹急结者，乃可攻之，宜青岚汤。方五十六。\n桃仁（去皮尖，五十个） 大黄（四两）\n上二味，以水七升。", "青岚汤", "桃仁五十个 大黄四两"),
        ("方名：青岚汤\n组成：生黄芪30g，炒白术 12 g，炙甘草6克，绞股蓝10~15g。\n用法：水煎服。", "青岚汤", "黄芪30g 白术12 g 甘草6克 绞股蓝10~15g"),
        ("青岚汤\n【组成】柴胡（后下）9g、黄芩、党参各6g", "青岚汤", "柴胡9g 黄芩6g 党参6g"),
        ("青岚汤方\n蜀椒二合 干姜四两\n右二味，以水四升，去滓，内胶饴一升，分温再服。恶风加附子一枚。", "青岚汤", "花椒二合 干姜四两 饴糖一升"),
        ("青岚汤方\n黄芪（汗少减五分） 苍术（热甚加至一钱五分） 甘草（病甚，热者二钱） 升麻（以上各一钱）\n右四味。", "青岚汤", "黄芪一钱 苍术一钱 甘草一钱 升麻一钱"),
        ("青岚丸 治腹痛。\n（亦名紫云丸）厚朴、前胡（各一两）\n右二味。", "青岚丸", "厚朴一两 前胡一两"),
    ],
)  # fmt: skip
def test_a_recipe_is_read_however_it_is_laid_out(text, name, listed):
    [recipe] = read(text)
    assert (recipe.name, drugs(recipe)) == (name, listed)


def test_preparation_is_kept_apart_from_the_dose():
    [recipe] = read("青岚汤方\n附子（炮，去皮，破八片，一枚） 乾薑一兩\n右二味。")
    first, second = recipe.ingredients
    assert (first.dose, first.preparation, second.written) == ("一枚", "炮，去皮，破八片", "乾薑")


def test_a_name_may_stand_only_in_the_heading():
    recipes = read(
        "治半身不遂。\n黄芪（四两） 赤芍（一钱半）\n水煎服。\n又方\n黄芪（二两） 防风（一钱）", heading="青岚汤"
    )
    assert [recipe.name for recipe in recipes] == ["青岚汤", ""]


def test_a_name_buried_in_the_line_before_counts_only_with_its_drugs():
    line = "日三服，（一方有车前子）治腰痛独活寄生汤，夫腰痛者，皆由肾气虚弱，卧冷湿地当风所得也，不时速治，喜流入脚膝，宜急服此方。\n"
    [own] = read(f"{line}独活（三两）、杜仲、牛膝、细辛、秦艽、茯苓、桂心、防风、人参、当归（各二两）。\n右十味。")
    [other] = read(f"{line}黄连（三两）、黄芩（二两）。\n右二味。")
    assert (own.name, other.name) == ("独活寄生汤", "")


def test_how_a_drug_is_prepared_is_no_drug():
    [recipe] = read("青岚丸方\n细辛五味子蜀椒䕡茹熬令烟尽各一两芫花半两。\n右六味。")
    assert "熬令烟尽" not in recipe.herbs


def test_a_list_runs_on_into_the_next_passage():
    [recipe] = read("青岚汤方\n黄芪（一钱） 甘草（五分）", "升麻（二分） 柴胡（二分）\n上四味，水煎服。")
    assert (len(recipe.ingredients), recipe.is_whole, [place.row for place in recipe.directions]) == (4, True, [1])


def test_a_recipe_short_of_its_count_is_not_whole():
    [recipe] = read("青岚汤方\n黄芪（一钱） 甘草（五分）\n上五味，水煎服。")
    assert not recipe.is_whole


def test_a_formula_may_be_defined_by_another_that_comes_later():
    derived, _ = read(
        "青岚加附子汤方：\n于青岚汤方内，去芍药，加附子一枚，炮，余依前法。",
        "青岚汤方\n桂枝三两 芍药三两 甘草二两\n右三味。",
    )
    assert (derived.name, derived.base, drugs(derived)) == ("青岚加附子汤", "青岚汤", "桂枝三两 甘草二两 附子一枚")


@pytest.mark.parametrize(
    "text",
    [
        "若渴者，加人参三两，栝楼根四两。",
        "人参、甘草之甘，以缓脾气；干姜之辛，以温胃。",
        "维道，在章门下五寸三分，刺入八分，灸三壮。",
        "上为末，每服三钱，水一盏，生姜三片，枣一枚，煎七分。",
    ],
)
def test_other_talk_of_drugs_and_measures_is_no_recipe(text):
    assert read(text) == []


@pytest.mark.parametrize(
    ("word", "usual"), [("生懷山藥", "山药"), ("杏人", "杏仁"), ("茯苓皮", "茯苓皮"), ("头痛", None)]
)
def test_a_drug_is_known_by_its_usual_name(word, usual):
    assert usual_name(word) == usual


PIECES = [
    "桂枝",
    "甘草",
    "术",
    "三两",
    "各",
    "半",
    "（",
    "）",
    "去皮",
    "右二味",
    "\n",
    "。",
    "、",
    "汤方",
    "于",
    "内加",
    "名",
    "若",
    "9g",
]


@settings(derandomize=True, max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from([*PIECES, " "]), min_size=1, max_size=25).map("".join), min_size=1, max_size=3)
)
def test_every_span_lies_in_its_passage(texts):
    for recipe in read(*texts):
        for place in (recipe, *recipe.heading, *recipe.rest_of_list, *recipe.directions):
            assert 0 <= place.start < place.end <= len(texts[place.row])
        assert recipe.ingredients
