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
