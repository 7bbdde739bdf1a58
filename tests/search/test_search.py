import pytest

from ragcore import UsageError


def test_a_modern_rendering_leads_to_its_sentence(sampler):
    best = sampler.search("病已经形成了才去用药，就好比口渴了才去挖井，打起仗来才去铸造兵器").hits[0]
    assert "不治已病" in best.passage.key


def test_everyday_words_find_classical_ones(sampler):
    terms = ("不得眠", "目不瞑", "卧不安", "不得卧", "不得寐", "不寐", "不眠")
    hits = sampler.search("失眠", top=4).hits
    assert [any(term in hit.passage.key for term in terms) for hit in hits] == [True] * 4


def test_books_and_dynasties_narrow_it(sampler):
    assert {hit.passage.book.title for hit in sampler.search("咳嗽", books=["金匮"]).hits} == {"金匮要略"}
    assert {hit.passage.book.dynasty for hit in sampler.search("发热", dynasty="清代").hits} == {"清"}
    with pytest.raises(UsageError, match="伤寒论"):
        sampler.search("咳嗽", books=["伤汉论"])


def test_a_repeat_is_folded_into_its_earliest_source(sampler, write):
    sentence = "太阳病，发热，汗出，恶风，脉缓者，名为中风。"
    sampler.ingest(write("抄本.txt", sentence))
    best = sampler.search(sentence).hits[0]
    assert best.passage.book.title == "伤寒论"
    assert {other.book.title for other in best.also_in} == {"抄本", "注解伤寒论"}


def test_a_preface_sinks_below_the_text(sampler, write):
    sampler.ingest(
        write("青岚集.md", "# 青岚集\n## 自序\n青岚汤者，余家传之方也，今刊之。\n## 卷一\n青岚汤主夜半咳逆，不得安枕。")
    )
    assert [hit.passage.front_matter for hit in sampler.search("青岚汤", top=2).hits] == [False, True]


def test_exact_lists_every_occurrence_oldest_first(sampler):
    found = sampler.occurrences("治未病")
    years = [passage.book.year for passage in found.passages]
    assert years == sorted(years)
    assert sum(found.counts.values()) == sum(passage.key.count("治未病") for passage in found.passages) > 2
    assert sampler.occurrences("治未病", top=1).counts == found.counts


@pytest.mark.parametrize("question", ["QL-07", '"青岚汤', "青岚汤 AND (", "青岚汤*", "[/b]青岚汤？", "青嵐湯治什麼"])
def test_no_character_is_an_operator(sampler, write, question):
    sampler.ingest(write("验方.txt", "青岚汤，编号QL-07，主夜咳。"))
    assert sampler.search(question).hits[0].passage.book.title == "验方"
    assert "主夜咳" in sampler.ask(question).text
