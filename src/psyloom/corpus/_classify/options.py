"""The options of `psyloom corpus classify`."""

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from psyloom.corpus.classification.algorithms import METHODS, method_name
from psyloom.corpus.options import MOST_GROUPS
from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.options import About, Option, kinds, shared

if TYPE_CHECKING:
    from psyloom.corpus.posts.reading import Data


@dataclass(frozen=True, eq=False)
class Options(shared.StudyOptions, shared.EncoderOptions, shared.ShowingOptions):
    about = About(
        "corpus classify",
        "psyloom.corpus.classify",
        "Train a text classifier",
        "Compare classifiers on texts that you have labelled, and keep the best.",
        family="Posts and open answers",
        layout="records",
    )

    data: Annotated["Data", shared.CORPUS]
    _: KW_ONLY
    sheet: shared.Sheet = None
    text: shared.Text = None
    label: Annotated[str, Option("Column of classes", "", kinds.GROUP_COLUMN)]
    by: shared.By = None
    group: Annotated[
        str | None,
        shared.group(
            MOST_GROUPS, "The held-out accuracy is also given within each of up to {} groups.", "no groups"
        ),
    ] = None
    positive: Annotated[
        str | None,
        Option(
            "Class of interest",
            "Its precision, recall and F1 are reported.",
            kinds.CLASS,
            empty="chosen for you",
            is_advanced=True,
        ),
    ] = None
    method: Annotated[
        str | None,
        Option(
            "Model to save",
            f"One of {', '.join(METHODS)}.",
            kinds.CHOICE,
            empty="the best",
            choices={name: method.title for name, method in METHODS.items()},
            is_advanced=True,
        ),
    ] = None
    as_classes: Annotated[
        bool,
        Option(
            "The numbers are classes in no order",
            "Otherwise a column of five or more different numbers is refused as a rating.",
        ),
    ] = False
    compare: Annotated[bool, Option("Test the other methods too", is_advanced=True)] = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.method is not None:
            object.__setattr__(self, "method", method := method_name(str(self.method)))
            if METHODS[method].vectors and not self.encoder:
                raise SettingError(
                    f"{option('method', method)} needs the sentence encoder. Leave out "
                    f"{option('encoder', False)}."
                )
        elif not self.compare:
            raise SettingError(
                f"{option('compare', False)} tests one method alone. Name it with {option('method')}."
            )
        if self.encoder_model is not None and not self.needs_encoder:
            raise SettingError(
                f"No chosen method uses a sentence encoder. Leave out {option('encoder_model')}."
            )

    @property
    def tested_methods(self) -> list[str]:
        usable = [name for name, method in METHODS.items() if self.encoder or not method.vectors]
        return [name for name in usable if self.compare or name == self.method]

    @property
    def needs_encoder(self) -> bool:
        return any(METHODS[name].vectors for name in self.tested_methods)
