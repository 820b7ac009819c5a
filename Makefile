PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
HEAVY := .venv-integrations
USING_EXTRAS := tests/arena/test_display.py tests/arena/test_ratings.py tests/commands/test_record.py \
	tests/pictures/test_render_modes.py tests/training/test_runs.py tests/training/test_sb3_models.py \
	tests/table/test_server.py
# These check the rules, which no library's version bears on, so they are not run a second time.
RULES_ALONE := --ignore tests/contract/test_invariants.py --ignore tests/contract/test_hidden.py

.PHONY: demo test test-slow test-integrations lint docs bench gpu playthroughs tables

demo: $(INSTALLED)
	$(BIN)/moondog selfplay space_dogsbody-v1 --minutes 3

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m "not slow"

test-slow: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m slow

test-integrations: $(HEAVY)/.installed
	$(HEAVY)/bin/pytest --numprocesses 2 --dist loadfile tests/integrations tests/contract $(RULES_ALONE) $(USING_EXTRAS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

docs: $(INSTALLED)
	$(BIN)/mkdocs build --strict

bench: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint requirements.txt --no-build-isolation --editable ".[bench]"
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.training

# It installs nothing, since a machine with a GPU often has its own torch and no network.
gpu:
	PYTHONPATH="$(CURDIR)/envs:$(CURDIR)/agents:$$PYTHONPATH" $(or $(wildcard $(BIN)/python),$(PYTHON)) -m benchmarks.gpu

playthroughs: $(INSTALLED)
	$(BIN)/python -m tests.playthroughs.record
	$(BIN)/python -m tests.playthroughs.agents

tables: $(INSTALLED)
	$(BIN)/python -m tests.docs.components

$(INSTALLED): requirements.txt pyproject.toml
	$(install)

$(HEAVY)/.installed: requirements-integrations.txt pyproject.toml
	$(install)

define install
$(PYTHON) -m venv $(@D)
$(@D)/bin/pip install --quiet --requirement $<
$(@D)/bin/pip install --quiet --no-deps --no-build-isolation --editable .
touch $@
endef
