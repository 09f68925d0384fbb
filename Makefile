PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := .venv/.ready

.PHONY: demo test lint docs wheel bench claims

demo: $(READY)  ## Run the main job on simulated data
	$(BIN)/psyloom demo

test: $(READY)  ## The browser tests need chromium on the PATH
	$(BIN)/psyloom models fetch en de_core_news_md es_core_news_md it_core_news_md fr_core_news_md
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses=auto --maxprocesses=4 --dist=loadfile --no-loadscope-reorder --ignore-glob='*_claims.py'

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(READY)  ## Build the manual into site/
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict

wheel: $(READY)  ## Install a built wheel elsewhere, and run every demo with an empty cache
	$(BIN)/python scripts/check_install.py

bench: $(READY)  ## Needs the real data. For the peers, see docs/benchmarks.md
	$(BIN)/python benchmarks/bootstrap.py
	$(BIN)/python benchmarks/penalty_search.py
	$(BIN)/python benchmarks/network_comparison.py
	$(BIN)/python benchmarks/factor_analysis.py
	$(BIN)/python benchmarks/confirmatory.py
	$(BIN)/python benchmarks/short_forms.py
	$(BIN)/python benchmarks/word_networks.py
	$(BIN)/python benchmarks/fluency.py
	$(BIN)/python benchmarks/fluency_peers.py
	$(BIN)/python benchmarks/distress.py
	$(BIN)/python benchmarks/corpus_predict.py
	$(BIN)/python benchmarks/counts.py
	$(BIN)/python benchmarks/relate.py time
	$(BIN)/python benchmarks/themes_against_bertopic.py
	$(BIN)/python benchmarks/growth.py
	PYTHONPATH=benchmarks $(BIN)/python -m commands
	PYTHONPATH=benchmarks $(BIN)/python -m commands rename
	$(BIN)/python benchmarks/privacy.py
	$(BIN)/python benchmarks/privacy_languages.py
	$(BIN)/python benchmarks/answer_codes.py

claims: $(READY)  ## The tests that simulate claims, and the tables of docs/claims.md. It takes about two hours
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses=auto --maxprocesses=4 tests/*/test_*_claims.py
	PYTHONPATH=benchmarks $(BIN)/python -m claims --series 1

# uv installs in a fraction of pip's time.
$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --quiet --system-certs --compile-bytecode --python .venv --constraint constraints.txt --editable ".[dev]"
	touch $@
