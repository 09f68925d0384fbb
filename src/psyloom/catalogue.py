"""The analyses, in the order of the help and of the page. A new one is added here, and nowhere else."""

from importlib import import_module
from typing import Any

from psyloom.corpus._classify import options as classify
from psyloom.corpus._count import options as count
from psyloom.corpus._predict import options as predict
from psyloom.corpus._relate import options as relate
from psyloom.corpus.network import options as network
from psyloom.corpus.themes import options as themes
from psyloom.distress._score import options as score
from psyloom.distress._train import options as train
from psyloom.fluency import options as fluency
from psyloom.options import BaseOptions
from psyloom.questionnaire import options as questionnaire
from psyloom.questionnaire._confirm import options as confirm
from psyloom.questionnaire._shorten import options as shorten
from psyloom.questionnaire.wording import options as wording

ANALYSES: dict[str, type[BaseOptions]] = {
    module.Options.about.command: module.Options
    for module in (
        questionnaire,
        confirm,
        shorten,
        wording,
        fluency,
        score,
        train,
        relate,
        themes,
        network,
        count,
        classify,
        predict,
    )
}


def demo_of(options: type[BaseOptions]) -> Any:
    """The `Demo` in the demo.py beside these options. This loads the analysis."""
    return import_module(f"{options.__module__.rpartition('.')[0]}.demo").DEMO
