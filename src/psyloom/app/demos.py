"""Simulated data as files, so that a demo goes the same way as a user's own. This runs in a worker."""

from pathlib import Path

import pandas as pd

from psyloom.app.choices import Upload
from psyloom.app.forms import Form, Typed
from psyloom.catalogue import demo_of
from psyloom.report.records import write_table


def write_demo(form: Form, folder: Path) -> tuple[dict[str, Upload], dict[str, Typed]]:
    """The files and the other choices, by the field that takes each."""
    demo, uploads = demo_of(form.options), {}
    for name, given in demo.inputs(0).items():
        if isinstance(given, pd.DataFrame):
            write_table(path := folder / f"simulated-{name}.csv", given)
        else:
            given.save(path := folder / f"simulated-{name}")
        uploads[name if name in form.fields else "data"] = Upload(path, path.name, is_simulated=True)
    return uploads, {name: str(one) if isinstance(one, int) else one for name, one in demo.options.items()}
