"""Entries, case records, comments, sets and histories, from books written here and from the sampler."""

import pytest

from ragcore.agent import tools  # noqa: F401  (registers them)
from ragcore.agent.context import Context
from ragcore.agent.registry import TOOLS
from ragcore.extract.case_records import CaseRecord
from ragcore.extract.comments import Comment
from ragcore.extract.entries import Entry
from ragcore.knowledge.bibliography import bibtex, gbt
from ragcore.knowledge.stretches import opened
from ragcore.knowledge.witnesses import differences
from ragcore.lexicon.landmarks import NO_WORK, history_names, known_sets, milestones
from ragcore.question.understand import understand

HERBAL = """---
title: 试写本草
author: 某甲
dynasty: 清
---
# 草部
## 白芍
苦酸微寒。白芍补而收，赤芍散而泻，其用不同。治泻痢腹痛。产后虚寒者忌用。
## 半夏
辛温有毒。除湿化痰，下逆气，止烦呕。孕妇忌之。
"""
POINTS = """# 试写针灸
## 手阳明经穴
合谷：手大指次指歧骨间陷中。手阳明大肠脉所过为原。针三分。
主头痛，齿痛，鼻衄。
## 足阳明经穴
三里：膝下三寸，胻骨外廉。灸三壮。
主胃中寒。
## 治症
牙疼：合谷 颊车
肩痛上引缺盆，牙疼不止。
"""
LONG_STORY = "诊其脉沉细无力，面色萎黄，饮食日减，夜不能寐，前医屡投寒凉之药不效。" * 9
CASES = f"""# 试写医案
## 胃脘痛
张（三十） 胃痛半年。干呕。
金铃子 延胡 半夏 茯苓
又 痛缓。脉左数。
桃仁 归须 郁金 香附
大凡胃痛一证。初病在经。久痛入络。学者宜详之。
## 泄泻
一妇人年六十余，久泻五年。{LONG_STORY}遂用理中汤，十剂而愈。
"""
COMMENTARY = """---
title: 试写集注
author: 某乙
dynasty: 清
---
# 太阳篇
太阳之为病，脉浮，头项强痛而恶寒。
【注】此太阳病之总纲也，后凡称太阳病者皆指此而言。
【集注】方中行曰：表即皮肤，故脉见尺寸俱浮，知病在表也。
太阳病，发热，汗出，恶风，脉迟者，名为中风。
【按】脉迟当作脉缓，是传写之误，不可不辨也。
"""


def call(library, tool, asked, /, **arguments):
    with library.open() as snapshot:
        return TOOLS[tool].function(Context(snapshot, understand(asked, snapshot)), **arguments)


def ask(library, tool, question):
    return call(library, tool, question, question=question)


def text_of(draft):
    return "".join(quote.text for quote in draft.quotes)


@pytest.fixture
def own(sampler, write):
    books = {"试写本草.md": HERBAL, "试写针灸.md": POINTS, "试写医案.md": CASES, "试写集注.md": COMMENTARY}
    sampler.ingest(*(write(name, text) for name, text in books.items()))
    return sampler


def facts_of(library, kind, title):
    with library.open() as snapshot:
        (stored,) = (stored for stored in snapshot.books if stored.book.title == title)
        found = snapshot.facts_in(kind, stored.rows)
        return [(fact, "".join(s.text for s in opened(getattr(fact, "pieces", ()), snapshot))) for fact in found]


def test_entries_hold_taste_toxicity_channel_and_usual_name(own):
    herbs = {entry.name: entry for entry, _ in facts_of(own, Entry, "试写本草")}
    assert (herbs["半夏"].taste, herbs["半夏"].toxicity) == ("辛温", "有毒")
    points = [(entry.name, entry.channel) for entry, _ in facts_of(own, Entry, "试写针灸")]
    assert points == [("合谷", "手阳明大肠经"), ("足三里", "足阳明胃经")]


def test_a_question_about_safety_gets_the_caution_first_under_the_drugs_name(own):
    first = call(own, "describeRemedy", "孕妇能用半夏吗", name="半夏").quotes[0]
    assert (first.text, first.about) == ("孕妇忌之。", "半夏")


def test_a_comparison_names_the_side_that_has_no_entry(own):
    draft = call(own, "compareRemedies", "半夏和太子参的区别", names=["半夏", "太子参"])
    assert draft.fit == "partial"
    assert [gap.query for gap in draft.gaps] == ["太子参"]


def test_points_for_a_complaint_leave_out_places_on_the_body(own):
    draft = call(own, "pointsFor", "牙疼针什么穴", complaint="牙疼", book="试写针灸")
    assert {row.cells["point"] for row in draft.table.rows} == {"合谷", "颊车"}


def test_a_named_point_that_no_book_gives_is_not_passed_off_as_quoted(own):
    draft = call(own, "channelPoints", "大肠经的原穴和郄穴", asked="大肠经的原穴和郄穴", book="试写针灸")
    assert "所过为原" in text_of(draft)
    assert draft.fit == "partial"
    assert "温溜是通行的说法" in draft.summary


def test_a_case_keeps_its_return_visit_and_leaves_the_editors_essay(own):
    (first, text), _ = facts_of(own, CaseRecord, "试写医案")
    assert first.patient == "张（三十）"
    assert text.endswith("郁金 香附")


def test_a_long_case_is_quoted_from_patient_to_outcome(own):
    draft = ask(own, "caseRecords", "一位六十多岁的妇人久泻五年的医案")
    assert len({quote.passage.row for quote in draft.quotes}) > 1
    assert text_of(draft).startswith("一妇人年六十余")
    assert text_of(draft).endswith("十剂而愈。")


def test_comments_have_their_speakers_usual_names(own):
    assert [comment.speaker for comment, _ in facts_of(own, Comment, "试写集注")] == ["某乙", "方有执", "某乙"]


def test_commentators_stop_at_the_next_clause_and_stand_by_date(own):
    draft = ask(own, "commentators", "伤寒论第1条各家怎么注")
    assert [claim.heading[:3] for claim in draft.claims] == ["原文", "成无己", "方有执", "某乙（"]
    assert "传写" not in text_of(draft)


def test_a_commentator_who_is_not_there_is_named_as_missing(own):
    draft = ask(own, "commentators", "柯琴怎么注伤寒论第1条")
    assert draft.fit == "partial"
    assert draft.summary.startswith("书库中没有找到柯琴")


def test_variant_readings_stand_side_by_side(own):
    draft = ask(own, "variantReadings", "伤寒论第2条的异文")
    assert {row.cells["book"]: row.cells["reading"] for row in draft.table.rows}["试写集注"] == "“缓”作“迟”"
    assert "传写之误" in text_of(draft)


def test_differences_read_as_a_collator_writes_them():
    assert differences("此以表有热", "此表有寒也") == ["无“以”", "“热”作“寒也”"]


def test_a_known_set_is_whole_and_in_order(sampler):
    draft = ask(sampler, "closedSet", "六經提綱是什麼")
    assert [quote.passage.clause for quote in draft.quotes] == [1, 180, 263, 273, 281, 326]


def test_an_unlisted_set_is_found_by_its_number_and_ends_with_it(sampler, write):
    text = "夫四劳者，一曰行劳，令人足软。二曰坐劳，令人肉痿。三曰言劳，令人气短。四曰视劳，令人目昏。治之各有其法。"
    sampler.ingest(write("试写杂论.txt", text))
    assert text_of(ask(sampler, "closedSet", "四劳是哪四种")) == text.removesuffix("治之各有其法。")


def test_a_history_is_dated_counted_and_names_its_missing_period(sampler, write):
    mentions = "\n".join(f"# 方{number}\n治消渴。{'麦冬' * number}煎服。" for number in range(1, 8))
    sampler.ingest(
        write("甲.md", "---\ntitle: 试写病源\ndynasty: 隋\n---\n# 消渴候\n夫消渴者，由肾虚而下焦生热所致也。"),
        write("乙.md", f"---\ntitle: 试写验方\ndynasty: 清\n---\n{mentions}"),
    )
    draft = call(sampler, "traceHistory", "消渴病名的沿革", subject="消渴")
    assert draft.claims[-1].heading.startswith("魏晋隋唐")
    assert [gap.missing for gap in draft.gaps] == ["清至民国的论述"]
    counts = {row.cells["period"]: row.cells["passages"] for row in draft.table.rows if row.cells["name"] == "消渴"}
    assert (counts["魏晋隋唐"], counts["清至民国"], draft.table.bars) == (1, 7, "rate")


def test_a_book_is_described_from_the_catalog(sampler):
    assert "张仲景" in ask(sampler, "aboutBooks", "伤寒论是谁写的").summary


def test_references_invent_no_imprint_and_escape_a_title(sampler, write, tcm):
    sampler.ingest(write("x.md", "---\ntitle: 试写}%论\nauthor: 某丙\n---\n甲乙丙丁之说，出于戊己庚辛。"))
    with sampler.open() as snapshot:
        (book,) = (stored.book for stored in snapshot.books if stored.book.author == "某丙")
    assert gbt(book).endswith("[出版地不详]: [出版者不详], [出版年不详].")
    assert r"title = {试写)\%论}," in bibtex(book, None, "x")
    listed = tcm("ask", "伤寒论第1条", "--format", "gbt").stdout
    assert listed.startswith("[1] 张仲景. 伤寒论: 辨太阳病脉证并治上: 第1条[M]. 节选本.")


def test_every_listed_set_and_turning_point_stands_in_the_default_books(full):
    wanted = [(known.work, words) for _, known in known_sets() for member in known.members for words in member]
    wanted = [pair for pair in wanted if pair[0] != NO_WORK]
    wanted += {(stone.work, stone.words) for name in history_names() for stone in milestones([name])}
    with full.open() as snapshot:
        books = {stored.book.work: stored.book for stored in snapshot.books}
        assert [pair for pair in wanted if not next(snapshot.containing(pair[1], [books[pair[0]]]), None)] == []
