PYTHON ?= python3
BIN := .venv/bin
WORKERS := --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: setup demo test test-long test-install lint audit bench constraints docs guesses

setup: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q builtbench builtbench_inspect
	@touch $@

# Inspect exits with 0 even when a run fails, so the log's status is checked.
demo: setup
	$(BIN)/inspect eval builtbench/lite --model builtbench/naive --display plain --log-dir logs
	@$(BIN)/python -c 'from inspect_ai.log import list_eval_logs as logs, read_eval_log as read; raise SystemExit(read(logs("logs")[0], header_only=True).status != "success")'
	@echo 'That was a baseline that makes known mistakes, not a language model.'
	@echo 'View the log:      $(BIN)/inspect view --log-dir logs'
	@echo 'Run a real model:  OPENAI_API_KEY=... $(BIN)/inspect eval builtbench/lite --model openai/gpt-5'

test: setup
	$(BIN)/python -m pytest $(WORKERS)

test-long: setup
	$(BIN)/python -m pytest $(WORKERS) -m long

test-install: setup
	$(BIN)/python -m pytest -m install

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/inspect-evals-lint --all --output-format github

audit: setup
	$(BIN)/builtbench audit --family lux_level --n 10000
	$(BIN)/builtbench audit --items 1000

bench: setup
	$(BIN)/python benchmarks/run.py
	$(BIN)/python benchmarks/daylight.py
	$(BIN)/python benchmarks/ifc.py

# Pins what is installed now. Upgrade in .venv first.
constraints:
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

guesses: setup
	$(BIN)/python -c 'from builtbench import baselines, suites; baselines.write_guesses(suites.suite(name="lite").items())'

docs: setup
	$(BIN)/python docs/catalogue.py --pictures
	for kind in plan site pack; do $(BIN)/builtbench schema $$kind > docs/schemas/$$kind.schema.json; done
