from ragcore.answers.answer import Block
from ragcore.answers.screen import fitted


def claim(number, length=60):
    return [Block("heading", f"方{number}"), Block("quote", "文" * length, number), Block("remark", "白" * length)]


def aside(blocks, rendered):
    return [block.text[:2] for block in fitted(blocks, rendered) if block.aside and block.kind == "heading"]


def test_what_does_not_fit_the_screen_is_set_aside_with_its_heading_and_rendering():
    blocks = fitted(
        [Block("text", "答"), *(block for number in range(1, 6) for block in claim(number))], {1, 2, 3, 4, 5}
    )
    assert [block.aside for block in blocks] == [False] * 10 + [True] * 6


def test_the_first_quotation_stays_however_long():
    assert aside([*claim(1, 2000), *claim(2)], {1, 2}) == ["方2"]


def test_a_quotation_with_a_rendering_is_preferred():
    assert aside([*claim(1), *claim(2), *claim(3)], {3}) == ["方2"]


def test_a_heading_stays_with_any_of_its_quotations():
    blocks = fitted([*claim(1), *claim(2, 2000), Block("quote", "短", 3)], {3})
    assert [block.aside for block in blocks[3:]] == [False, True, True, False]
