PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test lint bench playthroughs tables

demo: $(INSTALLED)
	$(BIN)/moondog train space_dogsbody --minutes 3

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint requirements.txt --no-build-isolation --editable ".[bench]"
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.training

playthroughs: $(INSTALLED)
	$(BIN)/python -m tests.playthroughs.record

tables: $(INSTALLED)
	$(BIN)/python -m tests.docs.components

$(INSTALLED): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
