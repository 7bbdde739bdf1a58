import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragcore.encoders.static import FOLDER, builtin, unit
from ragcore.encoders.tokens import tokenize
from ragcore.text import fold

TEXTS = ["虚劳虚烦不得眠，酸枣汤主之。", "晚上睡不著怎麼辦？", "QL-07 𧏾", "。", "阴平阳秘" * 300]


def test_sentence_transformers_gives_the_same_vectors():
    sentence_transformers = pytest.importorskip("sentence_transformers")
    model = sentence_transformers.SentenceTransformer(str(FOLDER), device="cpu").float()
    np.testing.assert_allclose(builtin().encode(TEXTS), model.encode([fold(text) for text in TEXTS]), atol=1e-3)


def test_it_ships_in_20_mb_with_a_card():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) <= 20_000_000
    assert "Training" in (FOLDER / "README.md").read_text("utf-8")


def test_modern_words_are_nearest_to_their_classical_sense():
    modern = unit(builtin().encode(["晚上睡不着觉", "肚子疼还拉肚子", "眼睛看不清东西"]))
    classical = unit(builtin().encode(["夜不得寐", "腹痛下利", "目视不明"]))
    assert (modern @ classical.T).argmax(axis=1).tolist() == [0, 1, 2]


def test_characters_have_the_rows_of_their_tokens():
    expected = builtin().rows([builtin().tokenizer.token_to_id(character) for character in "不得眠"])
    np.testing.assert_array_equal(builtin().characters("不得眠"), expected)


def by_the_library(folded):
    return builtin().tokenizer.encode(folded, add_special_tokens=False).ids


@settings(derandomize=True, deadline=None)
@given(st.text("不能没有的人所以什么太阳明发热哈一二十 ，。_-a1Ⅻ𧏾\n", max_size=40))
def test_a_question_gets_the_tokens_that_the_library_gives(text):
    assert tokenize(fold(text)) == by_the_library(fold(text))


def test_passages_get_the_tokens_that_the_library_gives(sampler):
    with sampler.open() as snapshot:
        texts = [fold(passage.text) for passage in snapshot.span(range(1500))]
    assert texts and list(map(tokenize, texts)) == list(map(by_the_library, texts))
