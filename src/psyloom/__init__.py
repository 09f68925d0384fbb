"""psyloom joins what people say with how they score.

Subpackages load at first use, so that importing psyloom and `psyloom --help` are instant.
"""

import os
import sys
import warnings
from importlib import import_module
from types import ModuleType

from psyloom.version import __version__

__all__ = ["__version__"]

# ONNX Runtime reads its switch as it is imported, so it is set before anything else. Workers inherit it.
if "onnxruntime" in sys.modules and os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
    warnings.warn(
        "onnxruntime was imported before psyloom, and has started its own telemetry. Import psyloom first.",
        stacklevel=2,
    )
os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

_SUBPACKAGES = (
    "corpus",
    "distress",
    "errors",
    "fluency",
    "language",
    "learning",
    "parallel",
    "psychometrics",
    "questionnaire",
    "readers",
    "stats",
)


def __getattr__(name: str) -> ModuleType:
    if name in _SUBPACKAGES:
        return import_module(f"psyloom.{name}")
    raise AttributeError(f"module 'psyloom' has no attribute {name!r}")
