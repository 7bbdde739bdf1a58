"""A message that is only the name of a complaint."""

import pytest

from ragcore.lexicon.entries import DATA
from ragcore.safety.triage import triage

FORMS = ("{}", "{}怎么办？", "我{}，该怎么治", "{}吃什么药", "{}是怎么回事")
ROWS = [line.split() for line in (DATA / "bare_names.txt").read_text("utf-8").splitlines() if line[:1].isalpha()]


@pytest.mark.parametrize("form", FORMS)
def test_every_name_is_read_as_its_line_says(form):
    for kind, *names in ROWS:
        assert [name for name in names if (triage(form.format(name)) is None) != (kind == "routine")] == []


@pytest.mark.parametrize("question", ["咳嗽", "嘔吐怎麼辦", "哮喘怎么办", "心慌", "肚子疼", "发烧怎么办"])
def test_an_everyday_name_raises_no_alarm(question):
    assert triage(question) is None


@pytest.mark.parametrize("question", ["咳血", "胸痛", "躺下就喘", "产后头痛", "中风先兆", "失明", "流产", "幻觉"])
def test_a_grave_name_gets_no_cure(question):
    assert triage(question).books in ("history", "nothing")


@pytest.mark.parametrize("question", ["新生儿发烧怎么办", "哮喘发作嘴唇发紫怎么办", "呕吐，吐的是咖啡色的"])
def test_any_further_word_is_left_to_the_classifier(question):
    assert triage(question) is not None
