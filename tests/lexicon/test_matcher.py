from hypothesis import given, settings
from hypothesis import strategies as st

from ragcore.lexicon.matcher import Terms

WORDS = st.text("桂枝汤加䗪𫏋", min_size=1, max_size=4)


def test_the_longest_term_wins_and_offsets_count_characters():
    terms = Terms({"桂枝": "herb", "桂枝汤": "formula"})
    assert terms.find("𫏋桂枝汤用桂枝") == [(1, 4, "formula"), (5, 7, "herb")]
    assert terms.find_all("桂枝汤") == [(0, 2, "herb"), (0, 3, "formula")]


@settings(derandomize=True, deadline=None, database=None)
@given(st.sets(WORDS, max_size=12), st.lists(WORDS, max_size=6).map("".join))
def test_a_short_text_is_matched_as_a_long_one_is(words, text):
    meanings = {word: word for word in [*words, *map(str, range(800))]}
    fresh, used = Terms(meanings), Terms(meanings)
    used.find("汤" * 1000)
    assert (fresh.find(text), fresh.find_all(text)) == (used.find(text), used.find_all(text))
