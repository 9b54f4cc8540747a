import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from corpus.names import key
from corpus.tokens import Tokens


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("🎉🎉 Oslo wins", 3, 7),
        ("👩\u200d🚀 at NASA", 7, 11),
        ("Cafe\u0301 in Lyon", 0, 5),
        ("Hi\r\nfrom Lima", 9, 13),
        ("אני גר בחיפה עם Dana", 16, 20),
        ("我在北京工作", 2, 4),
        ("Go,  Leeds! Beat York.", 17, 21),
        ("Paris-Berlin", 0, 5),
        ("Paris-Berlin", 6, 12),
        ("#Purdue's", 1, 7),
        ("@NASA’s", 1, 5),
        ("l'Italie", 2, 8),
        ("서울에서", 0, 2),
    ],
)
def test_a_name_can_be_marked_alone(text, start, end):
    tokens = Tokens(text)
    assert tokens.span(*tokens.positions(start, end)) == (start, end)


@pytest.mark.parametrize("word", ["👩\u200d🚀", "🇳🇴", "1️⃣", "https://a.example/b?c=d", "U.S.", "O'Hare", "3.5", "a_b"])
def test_is_one_token(word):
    assert Tokens(f"({word}, ok").words() == ["(", word, ",", "ok"]


def test_a_leading_sigil_is_left_out_of_a_span():
    assert Tokens("go #Purdue").span(1, 2) == (4, 10)


@given(st.text() | st.text("aZ .'’#@/:\u200d\u0301\n北👩🚀1"))
def test_tokens_and_gaps_spell_the_text_and_gaps_hold_nothing_visible(text):
    tokens = Tokens(text)
    spelt = "".join(gap + word for gap, word in zip(tokens.gaps(), tokens.words(), strict=True))
    assert text.startswith(spelt)
    assert regex.fullmatch(r"[\s\p{Cc}\p{Cf}]*", "".join(tokens.gaps()) + text[len(spelt) :])
    assert all(tokens.positions(*tokens.span(at, at)) == (at, at) for at in range(len(tokens)))


def test_keys_ignore_case_accents_and_spacing():
    assert key("Cafe\u0301") == key("CAFÉ") == "cafe"
    assert key("#NewYork") == key("new york")
    assert key("Henry VII") != key("Henry VIII")
