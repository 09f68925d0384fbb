"""How long a new name for a factor takes, and a changed figure, beside the whole run."""

import io
import time
from pathlib import Path

import pandas as pd

from commands.doors import App, command_line
from commands.workloads import DASS, Workload
from psyloom import questionnaire
from psyloom.parallel import available_cores


def rename(folder: Path) -> None:
    work, out = Workload("questionnaire", DASS["responses"], {"items": DASS["items"]}), folder / "named"
    print(f"Command line, whole   {command_line(work, out)}")
    names = pd.read_csv(out / "tables/names.csv", dtype="str")
    names.loc[0, "name"] = "Tension"
    names.to_csv(folder / "names.csv", index=False)
    print(
        "Command line, renamed "
        f"{command_line(work._replace(options=work.options | {'names': folder / 'names.csv'}), out)}"
    )
    with App() as app:
        print(f"App, whole            {app(work, out)}")
        print(f"App, renamed          {app.rename(work.command, 'Tension')}")
    first = questionnaire.analyse(**DASS, reuse=out, jobs=available_cores())
    start = time.perf_counter()
    result = questionnaire.analyse(first.survey, names=names, reuse=first, jobs=available_cores())
    print(f"Python, renamed, without saving: {time.perf_counter() - start:.1f} s")
    seconds = {}
    for name in result.figures:
        start, figure = time.perf_counter(), result.plot(name)
        figure.suptitle("A new title")
        figure.savefig(io.BytesIO(), dpi=300)
        seconds[name] = round(time.perf_counter() - start, 2)
    print(f"Python, a figure drawn, changed and saved: {seconds}")
