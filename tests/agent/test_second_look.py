from msgspec.structs import replace

from ragcore.agent import second_look
from ragcore.agent.belief import belief_in
from ragcore.agent.gates import usefulness
from ragcore.answers.draft import Claim, Draft, Quote
from ragcore.question.intent import Kind
from ragcore.question.understand import understand
from ragcore.search.pipeline import search
from ragcore.search.rank import shares

GRUEL = "桂枝汤喝完以后为什么要喝粥"


def found(question, snapshot):
    intent = understand(question, snapshot)
    return intent, search(intent, [], snapshot, 20).hits


def quoting(words, snapshot):
    passage = next(snapshot.containing(words))
    return Draft((Claim((Quote(passage, passage.text),)),), "别的事。")


def test_a_detail_that_the_facts_leave_out_is_searched_for(sampler):
    answer = sampler.ask(GRUEL)
    assert "searchClassicChunks" in [entry.get("tool") for entry in answer.trace]
    assert "以助药力" in answer.citations[0].quote


def test_belief_goes_to_the_quotation_that_answers(sampler):
    with sampler.open() as snapshot:
        _, hits = found(GRUEL, snapshot)
        right, wrong = (quoting(words, snapshot).quotes for words in ("啜热稀粥", "女子七岁"))
        assert belief_in(wrong, hits) == 0 < 0.5 < belief_in(right, hits) <= sum(shares(hits)) < 1


def test_facts_about_something_else_give_way_unless_they_are_a_warning(sampler):
    with sampler.open() as snapshot:
        intent, hits = found(GRUEL, snapshot)
        draft, warning = quoting("女子七岁", snapshot), replace(intent, kind=Kind.CAUTION)
        assert second_look.is_beside_the_point(draft, intent, hits)
        assert not second_look.is_beside_the_point(draft, warning, hits)
        led = second_look.with_best_passages(draft, warning, hits, snapshot)
        assert "以助药力" in led.quotes[0].text and draft.claims[0] in led.claims


def test_fit_falls_when_the_answer_is_not_quoted(sampler):
    with sampler.open() as snapshot:
        intent, hits = found(GRUEL, snapshot)
        right, wrong = (
            usefulness.with_fit(quoting(words, snapshot), intent, hits, snapshot, of_facts=False)
            for words in ("啜热稀粥", "女子七岁")
        )
        assert (right.fit, wrong.fit) == ("direct", "related")
        assert "未必能回答" in wrong.summary and "别的事" not in wrong.summary


def test_a_symptom_that_ends_like_a_formula_is_not_an_unknown_name(sampler):
    assert sampler.ask("口渴多饮，大汗，脉洪大，用什么方").status == "answered"
    assert sampler.ask("紫霞还魂饮的组成").status == "abstained"


def test_a_note_does_not_deny_the_passages_found_beside_it(full):
    answer = full.ask("生化汤治什么")
    assert any("生化汤" in citation.quote for citation in answer.citations)
    assert "没有找到相应的原文" not in answer.text


def test_what_a_drug_must_not_go_with_is_a_caution(full):
    assert "甘遂" in "".join(citation.quote for citation in full.ask("甘草不能和哪些药一起用").citations)


def test_a_plain_complaint_needs_no_search_beside_its_kinds(full):
    answer = full.ask("咳嗽怎么办")
    assert answer.table and "searchClassicChunks" not in [entry.get("tool") for entry in answer.trace]
