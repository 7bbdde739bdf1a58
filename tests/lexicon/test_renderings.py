from collections import defaultdict

import pytest

from ragcore.knowledge.plain import plain_of, saying_of
from ragcore.lexicon.renderings import ANCHOR, FOLDER, NOTE, SKIPPED, renderings_in, without_asides
from ragcore.text import simplify
from scripts.plain.__main__ import WORKS, save
from scripts.plain.checks import dangers, faults
from scripts.plain.quoted import quoted_units
from scripts.plain.units import Unit

CLAUSE = "太阳病，发汗，遂漏不止，其人恶风，小便难，四肢微急，难以屈伸者，桂枝加附子汤主之。"
ROWS = [
    (path.stem, *line.split("\t")) for path in FOLDER.glob("*.tsv") for line in path.read_text("utf-8").splitlines()[1:]
]


@pytest.mark.parametrize(
    "text",
    [
        CLAUSE,
        "太陽病。發汗。遂漏不止。其人惡風。小便難。四肢微急。難以屈伸者。桂枝加附子湯主之。",
        "太阳病发汗遂漏不止其人恶风小便难四肢微急难以屈伸者桂枝加附子汤主之",
        "仲景云：" + CLAUSE.replace("恶风", "恶风（一作寒）") + "此亡阳也。",
    ],
)
def test_a_clause_is_found_in_any_script_or_punctuation(text):
    assert [(found.work, found.place, found.exact) for found in renderings_in(text)] == [("伤寒论", "20", True)]


def test_another_edition_is_found_and_told_apart():
    assert [(found.place, found.exact) for found in renderings_in(CLAUSE.replace("四肢", "四支"))] == [("20", False)]


@pytest.mark.parametrize(
    ("words", "other"),
    [
        ("不止", "止"),
        ("其人恶风", "其人不恶风"),
        ("加附子汤", "加葛根汤"),
        ("小便难，四肢微急", "大渴引饮，舌上燥裂"),
        ("恶风", "恶寒"),
        ("小便难", "大便难"),
        ("太阳", "少阳"),
        ("四肢", "两肢"),
        ("其人", "口渴，其人"),
        ("太阳病", "口渴，太阳病"),
        ("主之", "主之，加大黄"),
    ],
)
def test_a_clause_that_says_something_else_gets_no_rendering(words, other):
    assert renderings_in(CLAUSE.replace(words, other)) == []


def test_particles_may_differ():
    assert [found.place for found in renderings_in(CLAUSE.replace("屈伸者", "屈伸"))] == ["20"]


def test_words_left_unrendered_are_owned_up_to():
    assert [plain.label for plain in plain_of("师曰：" + CLAUSE)] == ["模型译"]
    assert [plain.label for plain in plain_of("口渴。" + CLAUSE)] == ["模型译，有些字句未译"]


def test_renderings_of_parts_of_a_text_share_one_line():
    (plain,) = plain_of("诸风掉眩，皆属于肝。诸寒收引，皆属于肾。此二句不过举例而已，其余可以类推。")
    assert plain.label.endswith("等2句")
    assert not plain.is_complete


def test_a_saying_is_explained_only_if_all_of_it_is_known():
    assert "气血通畅" in saying_of("通则不痛，痛则不通。")[0].text
    assert saying_of("通则不痛，不痛则喜。") == []


def test_dangerous_first_aid_is_rendered_with_a_warning():
    (plain,) = plain_of("凡中暍死，不可使得冷，得冷便死，疗之方：")
    assert "（按：不可照做" in str(plain)


def test_every_note_has_a_label():
    notes = [row[4].partition(NOTE)[2].strip() for row in ROWS if NOTE in row[4]]
    assert notes
    assert all(note.startswith(("按：", "注家看法不一：")) for note in notes)


def test_the_files_hold_only_the_ends_of_a_clause():
    assert len(ROWS) >= 30
    assert all(len(row) == 5 and len(row[2]) == 2 * ANCHOR + 1 for row in ROWS)


@pytest.mark.parametrize(
    ("rendering", "fault"),
    [
        ("太阳病三天，可以给桂枝汤。", "否定"),
        ("太阳病两天，不可以给桂枝汤。", "数目"),
        ("太阳病三天，不可以给麻黄汤。", "桂枝汤"),
        ("少阳病三天，不可以给桂枝汤。", "太阳"),
        ("太阳病三天，不可以给桂枝汤，要用四逆汤。", "四逆汤"),
    ],
)
def test_the_checks_catch_a_lost_negation_number_or_name(rendering, fault):
    source = "太阳病三日，不可与桂枝汤。"
    assert not faults(source, "太阳病三天，不可以给桂枝汤。")
    assert any(fault in found for found in faults(source, rendering))


def checked(library):
    """The faults of each rendering whose source the library has word for word, by its work."""
    places, results = {(row[0], row[1]) for row in ROWS}, defaultdict(dict)
    with library.open() as snapshot:
        for stored in snapshot.books:
            title = stored.book.title
            passages = (p for p in snapshot.span(stored.rows) if title in WORKS or (title, place_of(p)) in places)
            # Passage by passage, or one bracket left open would blank out the rest of the book.
            text = "\n".join(without_asides(simplify(passage.text)) for passage in passages)
            for found in (found for found in renderings_in(text) if found.exact):
                source = "".join(without_asides(text[found.start : found.end]).split())
                unwarned = [] if found.note or found.work in WORKS else dangers(source)
                results[found.work][found.text] = faults(source, found.text) + unwarned
    return results


def place_of(passage):
    return simplify(passage.section[-1]) if passage.section else ""


def faulty(results):
    return {text: found for of_work in results.values() for text, found in of_work.items() if found}


def test_the_samplers_renderings_keep_their_negations_numbers_and_names(sampler):
    results = checked(sampler)
    assert sum(map(len, results.values())) >= 5
    assert faulty(results) == {}


def test_every_rendering_keeps_its_negations_numbers_and_names(full):
    results = checked(full)
    # A corrected transcription leaves a few to be found only as another edition, and an answer may omit doses.
    for works, share in ((WORKS, 0.93), ({row[0] for row in ROWS}, 0.8)):
        written = {row[4] for row in ROWS if row[0] in works and row[4] != SKIPPED}
        assert sum(len(results[work]) for work in works) >= share * len(written)
    assert faulty(results) == {}


def test_a_later_books_sentence_is_found_however_the_quotation_is_cut():
    sentence = "若思虑过度，心虚不寐而微兼烦热者，养心汤或酸枣仁汤。"
    for text in (sentence, f"余仿此。{sentence}此其大略也。"):
        assert [(found.work, "睡不着" in found.text) for found in renderings_in(text)] == [("景岳全书", True)]


def test_what_answers_quote_is_listed_by_sentence_and_the_most_shown_first():
    def citing(quote):
        return {"citations": [{"n": 1, "book": "某书", "section": "卷一·咳嗽", "quote": quote}]}

    rare, usual = "甲木之咳宜清其肝。", f"又方。乙木之咳宜养其阴。{CLAUSE}"
    found = quoted_units([citing(rare), citing(usual), citing(usual)])
    assert [[(unit.place, unit.text) for unit in units] for units in found] == [
        [("咳嗽", "又方。乙木之咳宜养其阴。")],
        [("咳嗽", rare)],
    ]


def test_a_poison_is_not_rendered_without_a_warning(capsys):
    unit = Unit("某书", "疟", "治疟，砒霜研末，冷水下。")
    assert save([unit], [f"{unit.label} 治疟疾，砒霜研成末，用冷水送下。"]) == 1
    assert "须加按语" in capsys.readouterr().out
