"""A stock warning or note is given only where it is true of the answer."""

import pytest
from msgspec.structs import replace

from ragcore.answers.excerpts import excerpt
from ragcore.lexicon.sounds import by_pinyin
from ragcore.safety.hidden import mentions
from ragcore.safety.notes import measures_note
from ragcore.safety.substances import listed, substances_in


def test_a_namesakes_poisons_are_warned_of_only_in_its_own_book(full):
    with full.open() as snapshot:
        book = next(stored.book for stored in snapshot.books if stored.book.title == "脾胃论")
        assert "巴豆" not in listed(mentions("交泰丸", snapshot))
        assert "巴豆" in {mention.substance.name for mention in mentions("交泰丸", snapshot, book)}


def test_a_chapter_of_the_book_is_not_called_a_preface(full):
    answer = full.ask("“余尝有更正之心，而无脏腑可见”出自哪里")
    assert "脏腑记叙" in answer.citations[0].section and "front_matter" not in [note.kind for note in answer.notes]


def test_a_proverb_is_not_about_its_poison(sampler):
    answer = sampler.ask("晚上吃姜赛砒霜，有根据吗")
    assert "含砷" not in answer.text + "".join(note.text for note in answer.notes)
    assert "含砷" in sampler.ask("我能吃砒霜吗").text


def test_a_drug_is_warned_of_under_the_word_that_the_reader_sees():
    assert not substances_in("身如熏黄")
    assert listed(substances_in("熏黄一两，研末")) == "雄黄（熏黄）"


@pytest.mark.parametrize(
    ("text", "is_due"), [("在脐下一寸", False), ("针三分，灸三壮", False), ("甘草三分", True), ("桂枝三兩", True)]
)
def test_the_note_on_old_weights_needs_a_weight(text, is_due):
    assert bool(measures_note([text])) == is_due


def test_someone_who_would_take_a_deadly_poison_is_told_its_signs(sampler):
    assert "口舌发麻" in sampler.ask("我能吃点生川乌吗").text


def test_a_complaint_comes_before_a_point_of_the_same_sound():
    assert by_pinyin()["zhongfeng"] == "中风"


def test_a_quotation_runs_on_past_the_end_of_a_printed_line(sampler):
    text = "此方治少腹积块疼痛，或有积块不疼痛，或疼痛而无积块，或少腹胀满，或经血见时，先腰\n酸少腹胀，皆能治之。"
    with sampler.open() as snapshot:
        passage = replace(next(snapshot.containing("不得眠")), text=text)
    assert excerpt(passage, (0, 4), 0).text == text
