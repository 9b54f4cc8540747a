import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.spelling import same_name


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Beyoncé", "beyonce"),
        ("St. Louis", "St Louis"),
        ("Spider-Man", "Spiderman"),
        ("Simon & Garfunkel", "Simon and Garfunkel"),
        ("The Beatles", "Beatles"),
        ("Daenerys Targaryen", "Daenerys Targaryan"),
        ("Indiana Hoosiers", "Indiana Hoosires"),
        ("Chicago", "Chicgo"),
        ("Queen (band)", "Queen"),
        ("Paris, Texas", "Paris"),
        ("Paris, Texas", "Paris (Texas)"),
        ("Paris, Texas", "Paris Texas"),
        ("Martin Luther King, Jr.", "Martin Luther King Jr"),
        ("東京（都市）", "東京"),
    ],
)
def test_spellings_of_one_name_agree(one: str, other: str) -> None:
    assert same_name(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Henry VII", "Henry VIII"),
        ("Apollo 11", "Apollo 12"),
        ("Paris, Texas", "Paris, France"),
        ("Mercury (planet)", "Mercury (element)"),
        ("India", "Indian"),
        ("Iran", "Iraq"),
        ("Gambia", "Zambia"),
        ("Austria", "Australia"),
        ("Ireland", "Iceland"),
        ("Ken Griffey, Jr.", "Ken Griffey, Sr."),
        ("Michigan", "Michigan State"),
        ("!!!", "???"),
    ],
)
def test_different_names_differ(one: str, other: str) -> None:
    assert not same_name(one, other)


@settings(derandomize=True, deadline=None)
@given(st.text("abI1 ,()é.", max_size=12), st.text("abI1 ,()é.", max_size=12))
def test_sameness_is_reflexive_and_symmetric(one: str, other: str) -> None:
    assert same_name(one, one)
    assert same_name(one, other) == same_name(other, one)
