import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.screening import is_offensive, is_screened

DISGUISED = [
    *("FAGGOT", "fággot", "f4gg0t", "f a g g o t", "f.a.g", "fag got", "faaaaggot", "ｆａｇｇｏｔ", "fаggоt"),
    *("fa\u200bggot", "xXfaggotXx", "b!tch", "bitch!", "f*ck you", "kill yourself", "you c u n t", "@sshole"),
]
SPAM = ["see https://a.example", "www.a.example", "bit.ly/abc", "cheap-pills.com", "a@b.example", "buy followers"]
NAMES = [
    *("Dick Cheney", "Fukuoka", "Niger", "Nigeria", "Scunthorpe", "Dick Van Dyke", "Coon Rapids", "Kike Hernández"),
    *("Pussy Riot", "Japan", "Pakistan", "Booking.com", "SPLC", "Fagin", "AC/DC", "M*A*S*H", "Ke$ha", "P!nk", "U.S.A."),
    *("who're they", "go OK", "a chink in the armour", "sniggering", "Winning Gary", "Сергей Шойгу", "1939-1945", ""),
]


@pytest.mark.parametrize("words", DISGUISED + SPAM)
def test_slurs_abuse_and_spam_are_found_however_they_are_spelled(words):
    assert is_offensive(words)


@pytest.mark.parametrize("words", NAMES)
def test_real_names_and_ordinary_words_pass(words):
    assert not is_offensive(words)
    assert not is_screened(words)


def test_a_post_is_screened_for_slurs_and_spam_but_not_for_swearing_or_a_link():
    assert all(map(is_screened, ["what a F4GGOT😂", "#proudfaggot", "Get FREE followers now", "Van Dyke, that dyke"]))
    assert not any(map(is_screened, ["fuck this shit", "Read https://t.co/abc", "my followers are free to go home"]))


@given(st.text(max_size=60))
def test_no_words_around_a_slur_hide_it(words):
    assert is_offensive(f"{words} faggot {words}")
    assert is_screened(f"{words} faggot {words}")
