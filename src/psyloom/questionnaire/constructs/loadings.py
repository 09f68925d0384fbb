"""How near each item lies to each definition."""

from dataclasses import dataclass, field

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.language import Encoder
from psyloom.questionnaire.constructs.figures import draw_constructs
from psyloom.readers.cells import folded

_COVERS = 0.3  # under the default encoder
_CLEARLY = 1.5  # times the margin between factors, whose cosines are means of several


@dataclass(frozen=True)
class ConstructLoadings:
    """What `construct_loadings` gives. A loading is the cosine of an item with a definition.

    Attributes
    ----------
    loadings
        Items by constructs: the loading on the construct's nearest definition, its own or a facet's.
    facets
        For each facet, and each construct without any: the `items` that cover it, and its nearest item.
    by_item
        For each item and each of `facets`: item, construct, facet and loading.
    intended
        Each item's own construct, where that is known.
    strays
        The items that are clearly nearer to another construct than to their own.
    rivals
        The constructs that are marked as rivals.
    least
        The loading from which an item can cover a facet.

    Examples
    --------
    >>> from psyloom import questionnaire
    >>> definitions = {"Sleep": "Trouble sleeping at night.", "Worry": "Anxious thoughts about the future."}
    >>> found = questionnaire.review_wording(questionnaire.simulate()[1], constructs=definitions).constructs
    >>> found.loadings.loc["S1"].idxmax()
    'Sleep'
    >>> figure = found.plot()
    """

    loadings: pd.DataFrame = field(repr=False)
    facets: pd.DataFrame = field(repr=False)
    by_item: pd.DataFrame = field(repr=False)
    intended: pd.Series = field(repr=False)
    strays: pd.DataFrame = field(repr=False)
    rivals: tuple[str, ...]
    least: float

    def plot(self, ax: Axes | None = None) -> Figure:
        """Draw the loadings of the items on the constructs.

        Parameters
        ----------
        ax
            The axes to draw on. By default the plot gets a figure of its own.
        """
        return draw_constructs(self.loadings, self.intended, self.strays, self.rivals, ax)


def construct_loadings(
    vectors: pd.DataFrame, definitions: pd.DataFrame, encoder: Encoder, scales: pd.Series | None = None
) -> ConstructLoadings:
    """Set the items against definitions of constructs, of their facets and of rival constructs.

    Parameters
    ----------
    vectors
        The encoder's vector for each item.
    definitions
        From `readers.read_constructs`.
    encoder
        The one that made `vectors`.
    scales
        Each item's subscale or factor. One that is named as a construct or a facet is meant for that, and
        any other for the construct that its items are nearest to, unless a scale has that name.
        By default the items are one scale.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom import language, questionnaire, readers
    >>> encoder = language.load_encoder()
    >>> vectors = pd.DataFrame(encoder.encode(["I lie awake at night."]), index=["S1"])
    >>> definitions = readers.read_constructs({"Insomnia": "Trouble sleeping.", "Anger": "A hot temper."})
    >>> questionnaire.construct_loadings(vectors, definitions, encoder).intended.tolist()
    ['Insomnia']
    """
    constructs, called = definitions["construct"], definitions["facet"].fillna(definitions["construct"])
    cosines = vectors @ encoder.encode(list(called + ": " + definitions["definition"])).T
    loadings = cosines.T.groupby(constructs, sort=False).max().T
    scales = pd.Series("", vectors.index) if scales is None else scales.reindex(vectors.index)
    intended, least = _intended(loadings, definitions, scales), encoder.thresholds.rescaled(_COVERS)
    marked = list(constructs[definitions["rival"]].unique())

    own = pd.Series(
        [
            loadings.at[item, name] if pd.notna(name) else loadings.loc[item].drop(marked).max()
            for item, name in intended.items()
        ],
        intended.index,
    )
    strays = pd.DataFrame(
        {
            "construct": intended,
            "loading": own,
            "nearer_to": loadings.idxmax(axis=1),
            "other_loading": loadings.max(axis=1),
        }
    )
    margin = _CLEARLY * encoder.thresholds.clearly_nearer
    strays = strays[(strays["other_loading"] - own >= margin) & (strays["other_loading"] >= least)]
    strays = strays.assign(is_rival=strays["nearer_to"].isin(marked)).rename_axis("item").reset_index()

    has_facets = definitions["facet"].notna().groupby(constructs).transform("any")
    narrow = definitions[~definitions["rival"] & (definitions["facet"].notna() | ~has_facets)]
    near = cosines[narrow.index]
    covers = near.ge(near.max(axis=1).clip(lower=least), axis=0)
    facets = narrow[["construct", "facet"]].assign(
        n_items=covers.sum(),
        items=[tuple(near.loc[covers[one], one].sort_values(ascending=False).index) for one in near],
        nearest_item=near.idxmax(),
        loading=near.max(),
    )
    by_item = near.rename_axis(index="item", columns="place").stack().rename("loading").reset_index()
    by_item = by_item.join(narrow[["construct", "facet"]], on="place")[
        ["item", "construct", "facet", "loading"]
    ]
    return ConstructLoadings(
        loadings, facets.reset_index(drop=True), by_item, intended, strays, tuple(marked), least
    )


def _intended(loadings: pd.DataFrame, definitions: pd.DataFrame, scales: pd.Series) -> pd.Series:
    meant = definitions[~definitions["rival"]]
    named = {
        folded(name): construct
        for key in ("facet", "construct")
        for name, construct in definitions[[key, "construct"]].dropna().to_numpy()
    }
    nearest = loadings[meant["construct"].unique()].groupby(scales).mean().idxmax(axis=1)
    taken = {
        construct
        for construct in definitions["construct"]
        if folded(construct) in set(map(folded, nearest.index))
    }
    found = {
        scale: named.get(folded(scale), None if construct in taken else construct)
        for scale, construct in nearest.items()
    }
    return scales.map(found).astype("str")
