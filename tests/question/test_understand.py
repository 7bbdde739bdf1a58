import pytest

from ragcore.question.intent import Kind
from ragcore.question.understand import understand


@pytest.fixture
def read(sampler):
    with sampler.open() as snapshot:
        yield lambda question: understand(question, snapshot)


@pytest.mark.parametrize(
    ("question", "kind", "topics"),
    [
        ("失眠怎么治", Kind.TREATMENT, ["失眠"]),
        ("我最近老是睡不著，為什麼？", Kind.CAUSE, ["失眠"]),
        ("躺床上翻来覆去到天亮，有啥办法", Kind.TREATMENT, ["失眠"]),
        ("不发烧，就是咳嗽，怎么办", Kind.TREATMENT, ["咳嗽"]),
        ("八味丸的组成", Kind.COMPOSITION, ["肾气丸"]),
        ("淮山有什么功效", Kind.INDICATION, ["山药"]),
        ("合谷穴在哪", Kind.LOCATION, ["合谷"]),
        ("麻黄汤和桂枝汤有什么区别", Kind.COMPARISON, ["麻黄汤", "桂枝汤"]),
        ("“正气存内”出自哪里", Kind.SOURCE, ["正气存内"]),
        ("想看《素问·逆调论》的原文", Kind.CHAPTER, []),
    ],
)
def test_kind_and_topics(read, question, kind, topics):
    query = read(question)
    assert (query.kind, [topic.name for topic in query.topics]) == (kind, topics)


@pytest.mark.parametrize(
    ("question", "titles"),
    [
        ("内经怎么说失眠", ["素问", "灵枢"]),
        ("仲景怎么治咳嗽", ["伤寒论", "金匮要略"]),
        ("《黄帝内经·灵枢》说的卫气", ["灵枢"]),
        ("本經 人參", ["神农本草经"]),
        ("金匮肾气丸的组成", []),
        ("体内经常发热", []),
    ],
)
def test_named_books(read, question, titles):
    assert [book.title for book in read(question).books] == titles


@pytest.mark.parametrize(
    "question", ["伤寒论第96条", "傷寒論第九十六條", "伤寒 96条", "伤寒论 ９６", "《伤寒论》第96条说什么"]
)
def test_clause_numbers(read, question):
    query = read(question)
    assert (query.kind, [str(clause) for clause in query.clauses]) == (Kind.CLAUSE, ["《伤寒论》第96条"])


def test_counting_is_no_clause_number(read):
    assert read("伤寒论里两条腿抽筋怎么治").clauses == ()


def test_the_person_chooses_between_twin_entries(read):
    assert read("宝宝发烧怎么办").topics[0].name == "小儿发烧"
    assert read("发烧怎么办").topics[0].name == "发烧"


def test_stray_spaces_and_script_change_nothing(read):
    assert read(" 失 眠　怎麼 治？ ").topics == read("失眠怎么治").topics
