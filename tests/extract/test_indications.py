"""Reading indications, from a book written here."""

import pytest

from ragcore import Library
from ragcore.extract.indications import Indication

BOOK = """\
# 试方

## 伤寒

服桂枝汤，大汗出后，大烦渴不解，脉洪大者，白虎加人参汤主之。

发热无汗，表不解者，不可与白虎汤。

咳而脉浮，不渴者，厚朴麻黄汤主之；咳而脉沉者，泽漆汤主之。

头痛，目眩，风池主之。

## 安胃饮

治胃脘疼痛，呕吐清水。
半夏三钱 生姜二钱 茯苓三钱
右三味，水煎服。若腹泻者，加白术二钱。
"""


@pytest.fixture
def read(write):
    library = Library()
    library.ingest(write("试方.md", BOOK))
    with library.open() as snapshot:
        found = snapshot.facts_in(Indication, next(b.rows for b in snapshot.books if b.book.title == "试方"))
    return {(*indication.remedies, indication.role): indication for indication in found}


def test_each_formula_has_its_role_and_its_own_findings(read):
    assert ("桂枝汤", "taken") in read and ("桂枝汤", "prescribed") not in read
    sequel = read["白虎加人参汤", "prescribed"]
    assert sequel.after == "桂枝汤" and {"大汗", "大渴", "脉洪"} <= set(sequel.present)
    assert set(read["白虎汤", "forbidden"].present) == {"发热", "无汗"}
    assert read["厚朴麻黄汤", "prescribed"].findings == (("咳嗽", "脉浮"), ("口渴",))
    assert read["泽漆汤", "prescribed"].present == ("咳嗽", "脉沉")
    assert read["风池", "prescribed"].of_points
    assert {"胃痛", "吐清水"} <= set(read["安胃饮", "prescribed"].present)
    assert read["安胃饮", "added"].present == ("腹泻",)
