import subprocess
import sys
from pathlib import Path

from psyloom.progress import silent
from psyloom.report.plot import printing, style


def test_figures_are_the_same_whichever_process_writes_them(demo_result, tmp_path, monkeypatch):
    figures = dict(list(demo_result.figures.items())[:3])
    monkeypatch.setattr(printing, "PRINT_DPI", style.PRINT_DPI)
    alone = printing.write_figures(tmp_path / "alone", figures, silent)()
    monkeypatch.setattr(printing, "_MOST_PRINTERS", 1)
    monkeypatch.setattr(printing, "_WAITING", len(figures))
    monkeypatch.setattr(printing, "_print", None)  # so that this process can write none
    with printing.printers(2):
        assert printing.write_figures(tmp_path / "shared", figures, silent)() == alone
    for name in figures:
        assert (tmp_path / f"shared/{name}.png").read_bytes() == (tmp_path / f"alone/{name}.png").read_bytes()


def test_a_script_among_the_data_is_not_imported_by_the_processes_that_help(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit(3)")
    command = [Path(sys.executable).with_name("psyloom"), "demo", "distress", "--jobs", "2", "--quiet"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
