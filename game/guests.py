"""Names for guests."""

from random import Random

_FIRST = (
    "Amber Bold Brisk Bright Clever Cosmic Daring Eager Gentle Golden Jolly Keen Lively Lucky Mellow Merry "
    "Nimble Plucky Quiet Rapid Silver Sunny Swift Velvet Vivid Witty"
)
_SECOND = (
    "Badger Bison Crane Dolphin Falcon Ferret Finch Fox Gecko Heron Ibis Koala Lemur Lynx Magpie Marten "
    "Narwhal Otter Owl Panda Puffin Quokka Raven Robin Tapir Walrus Wombat Wren"
)


def guest_name(random: Random) -> str:
    return f"{random.choice(_FIRST.split())} {random.choice(_SECOND.split())} {random.randrange(10, 1000)}"
