import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragcore import TcmError
from ragcore.books.errata import Erratum, corrector, read_errata
from ragcore.paths import packaged_corpus

words = st.text("浓朴( ", min_size=1, max_size=2)
contexts = st.just("") | st.builds(
    lambda sign, choices: sign + "|".join(choices), st.sampled_from(["", "!"]), st.lists(words, min_size=1, max_size=3)
)
errata = st.builds(Erratum, st.just(""), contexts, words, contexts, st.text("厚\\1", max_size=2), st.just(""))


def by_the_letter(table, text):
    """The rule as errata.tsv states it, one position at a time."""

    def allows(context, matches):
        return not context or matches(tuple(context.lstrip("!").split("|"))) != context.startswith("!")

    result, start = "", 0
    while start < len(text):
        for erratum in sorted(table, key=lambda erratum: -len(erratum.wrong)):
            end = start + len(erratum.wrong)
            fits = allows(erratum.before, text[:start].endswith) and allows(erratum.after, text[end:].startswith)
            if fits and text[start:end] == erratum.wrong:
                result, start = result + erratum.right, end
                break
        else:
            result, start = result + text[start], start + 1
    return result


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(errata, max_size=4), st.text("浓朴( ", max_size=20))
def test_the_pattern_does_what_the_table_says(table, text):
    assert corrector(tuple(table))(text) == by_the_letter(table, text)


@pytest.mark.parametrize(
    ("text", "corrected"),
    [("浓朴三两，浓煎", "厚朴三两，浓煎"), ("口眼 斜", "口眼㖞斜"), ("身发黄胆", "身发黄疸"), ("牛黄胆星", "牛黄胆星")],
)
def test_the_packaged_errata_mind_their_context(text, corrected):
    table = tuple(row for row in read_errata(packaged_corpus() / "errata.tsv") if row.scope == "xiaopangxia")
    assert corrector(table)(text) == corrected


@pytest.mark.parametrize("row", ["甲\t浓\t厚", "甲\t\t\t\t厚\twitness"])
def test_a_malformed_row_is_refused(write, row):
    with pytest.raises(TcmError, match="六列"):
        read_errata(write("errata.tsv", row))
