PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint bench

demo: $(READY)  ## Run the main job on simulated data
	$(BIN)/psyloom demo

test: $(READY)
	$(BIN)/psyloom models fetch en de_core_news_md es_core_news_md it_core_news_md fr_core_news_md
	$(BIN)/pytest -q --numprocesses=auto --maxprocesses=4 --dist=loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)  ## Needs R with EGAnet and lavaan: see docs/benchmarks.md
	$(BIN)/python benchmarks/bootstrap.py
	$(BIN)/python benchmarks/factor_analysis.py

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
