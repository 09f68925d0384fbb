"""Table columns that several sections share, so that one quantity has one heading."""

from psyloom.prose import coefficient, p_value
from psyloom.report.document import Column, number


def share(key: str, heading: str, digits: int = 2) -> Column:
    return number(key, heading, lambda value: coefficient(value, digits))


def decimal(key: str, heading: str, digits: int = 2) -> Column:
    return number(key, heading, lambda value: f"{value:z,.{digits}f}".replace("-", "−"))


def flag(key: str, heading: str) -> Column:
    return Column(key, heading, lambda value: "yes" if value else "")


def factor(key: str = "factor", heading: str = "Factor") -> Column:
    return Column(key, heading, "F{:.0f}".format)


ITEM, TEXT = Column("item", "Item"), Column("text", "Wording")
COMMUNITY = Column("community", "Community", "C{:.0f}".format)
P, P_ADJUSTED = number("p", "p", p_value), number("p_adjusted", "Adjusted p", p_value)
PAIR = (Column("item_a", "Item"), Column("item_b", "With"))
WORDED_PAIR = (PAIR[0], Column("text_a", "Wording"), PAIR[1], Column("text_b", "Wording"))
