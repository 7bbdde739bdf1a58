import pytest

from ragcore.conversation import Conversation

COLD = "发热，怕冷，无汗，身痛，脉浮紧，用什么方"
BLEEDING = "绝经六年了又开始出血"


def answers(library, *messages):
    conversation = Conversation(library)
    return [list(conversation.say(message)[1])[-1] for message in messages]


@pytest.mark.parametrize(
    ("messages", "understood"),
    [
        (["桂枝汤的组成", "咳嗽的话怎么加减"], "桂枝汤，咳嗽的话怎么加减"),
        (["桂枝汤的組成", "那它治什麼"], "桂枝汤治什么"),
        (["桂枝汤治什么", "麻黄汤治什么", "跟刚才那个方比呢"], "麻黄汤和桂枝汤有什么区别"),
        (["小建中汤和桂枝汤的区别", "为什么要用饴糖"], "小建中汤，为什么要用饴糖"),
        (["叶天士怎么治咳嗽", "和张景岳治咳嗽的思路比有什么不同"], "叶天士论咳嗽和张景岳治咳嗽的思路比有什么不同"),
        (["桂枝汤的组成", "第二味药的功效"], "白芍的功效"),
        (["桂枝汤治什么", "这个方剂量多少"], "桂枝汤剂量多少"),
        (["浮脉主什么病", "沉脉呢"], "沉脉主什么病"),
        (["什么是卫气", "营气呢"], "什么是营气"),
        (["伤寒论第1条", "继续"], "《伤寒论》第2条"),
        (["伤寒论第12条", "成无己呢"], "《伤寒论》第12条，成无己怎么解释"),
        (["素问怎么论述咳嗽", "灵枢呢"], "灵枢怎么论述咳嗽"),
        ([COLD, "现在出汗了"], "发热，怕冷，身痛，脉浮紧，现在出汗了，用什么方"),
        ([COLD, "什么是治未病"], "什么是治未病"),
        (["四海是哪四海", "最后一个不足会怎样"], "髓海不足会怎样"),
        (["足少阴肾经的走向", "第一个穴怎么取"], "涌泉怎么取"),
        (["列缺的位置", "这条经的络穴叫什么"], "手太阴肺经的络穴叫什么"),
        (["内关的位置", "和它相对的外关呢"], "外关的位置"),
        (["大承气汤的组成", "小的呢"], "小承气汤的组成"),
        (["麻黄的功效", "它的根呢"], "麻黄根的功效"),
        (["桂枝汤的组成", "里面的甘草用多少"], "桂枝汤中的甘草用多少"),
        (["桂枝汤的组成", "不是，我问的是它治什么"], "桂枝汤治什么"),
        (["张锡纯用石膏的医案", "用山药的呢"], "张锡纯用山药的医案"),
        (["张锡纯怎么用黄芪", "他怎么看山茱萸"], "张锡纯怎么看山茱萸"),
        (["桂枝汤的组成", "甘草有什么功效"], "甘草有什么功效"),
    ],
)
def test_a_message_is_completed(sampler, messages, understood):
    assert answers(sampler, *messages)[-1].question == understood


def test_after_a_case_a_question_of_a_formula_is_of_the_first_match(sampler):
    case, follow_up = answers(sampler, COLD, "怎么煎")
    assert follow_up.question == f"{case.matches[0]['formula']}，怎么煎"


def test_asking_for_more_quotes_nothing_twice(sampler):
    first, more = ({c.passage.id for c in a.citations} for a in answers(sampler, "桂枝汤治什么", "还有吗"))
    assert more and first.isdisjoint(more)


def test_a_second_ordinal_counts_the_same_citations(sampler):
    first, _, last = answers(sampler, "桂枝汤治什么", "第二条什么意思", "第一条呢")
    assert last.citations[0].passage == first.citations[0].passage


def test_a_period_limits_the_books(full):
    _, later = answers(full, "头痛怎么治", "清代医家怎么看")
    assert {citation.passage.book.dynasty for citation in later.citations} == {"清"}


@pytest.mark.parametrize(
    ("told", "carried"),
    [("我怀孕了，睡不着怎么办", "孕妇"), ("孩子5岁，咳嗽怎么办", "儿童"), ("我有高血压，失眠怎么办", "高血压")],
)
def test_what_was_told_of_a_person_holds_for_a_new_subject_but_not_for_a_text(sampler, told, carried):
    _, text, remedy = answers(sampler, told, "伤寒论第1条", "麻黄汤怎么煎")
    assert (text.question, remedy.question) == ("伤寒论第1条", f"麻黄汤怎么煎（{carried}）")
    assert remedy.blocks[0].kind == "warning"


def test_it_holds_of_that_person_alone(sampler):
    _, father, own = answers(sampler, "我怀孕了，睡不着怎么办", "我爸咳嗽怎么办", "我能喝麻黄汤吗")
    assert "孕" not in father.question and own.question.endswith("（孕妇）")


def test_a_question_in_the_abstract_tells_of_nobody(sampler):
    assert answers(sampler, "桂枝汤孕妇能用吗", "失眠怎么治")[-1].question == "失眠怎么治"


def test_a_pregnancy_can_be_taken_back(sampler):
    last = answers(sampler, "我怀孕了，睡不着怎么办", "搞错了，我没怀孕", "麻黄汤怎么煎")[-1]
    assert last.question == "麻黄汤怎么煎"


def test_a_red_flag_stands_above_a_later_remedy(sampler):
    flag, text, remedy = answers(sampler, BLEEDING, "伤寒论第1条", "桂枝汤治什么")
    assert (text.urgency, remedy.urgency) == (None, "soon")
    assert flag.blocks[0] in remedy.blocks


def test_no_earlier_formula_is_meant_after_a_red_flag(sampler):
    last = answers(sampler, "桂枝汤治什么", BLEEDING, "剂量呢")[-1]
    assert last.urgency == "soon" and not last.recipes
