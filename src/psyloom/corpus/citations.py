"""What the methods paragraphs of the corpus commands have in common."""

from collections.abc import Sequence

from psyloom.privacy import FEWEST_PEOPLE
from psyloom.prose import counted
from psyloom.report.references import cited_in

CLEANING = (
    "Markup was removed, empty and non-English texts were left out, and names, links and contact details "
    "were hidden."
)


def left_out_words(of: str, quotes: bool, n_hide_words: int) -> str:
    """Sentences to follow another, each after a space."""
    rare = f" Words that no dictionary had and fewer than {FEWEST_PEOPLE} people used were left out of {of}."
    chosen = f" We also hid {counted(n_hide_words, 'word or phrase', 'words or phrases')} of our choice."
    return rare * (not quotes) + chosen * bool(n_hide_words)


_WORKS = {
    "Breiman, 2001": "Breiman, L. (2001). Random forests. Machine Learning, 45(1), 5–32.",
    "Mohammad & Turney, 2013": (
        "Mohammad, S. M., & Turney, P. D. (2013). Crowdsourcing a word–emotion association lexicon. "
        "Computational Intelligence, 29(3), 436–465."
    ),
    "Plutchik, 1980": (
        "Plutchik, R. (1980). A general psychoevolutionary theory of emotion. In R. Plutchik & H. Kellerman "
        "(Eds.), Theories of emotion (pp. 3–33). Academic Press."
    ),
    "Semeraro et al., 2023": (
        "Semeraro, A., Vilella, S., Mohammad, S., Ruffo, G., & Stella, M. (2023). EmoAtlas: An emotional "
        "profiling tool merging psychological lexicons, artificial intelligence and network science. "
        "https://doi.org/10.21203/rs.3.rs-2428155/v1"
    ),
}


def references(paragraphs: Sequence[str]) -> list[str]:
    return cited_in(paragraphs, _WORKS)
