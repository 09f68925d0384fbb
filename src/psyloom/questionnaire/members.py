"""When a factor or a community of another run is still the same one. The page's server imports this too."""

from collections.abc import Iterable

LEAST_OVERLAP = 2 / 3


def joined(members: Iterable[str]) -> str:
    return "; ".join(" ".join(member.replace(";", ",").split()) for member in members)


def overlap(first: str, second: str) -> float:
    """Of two `joined` lists: the members that both have, as a share of those that either has."""
    one, other = ({member.strip().casefold() for member in own.split(";")} - {""} for own in (first, second))
    return len(one & other) / max(len(one | other), 1)
