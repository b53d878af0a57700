# Each target sets up what it needs in .venv, at the versions of constraints.txt.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: run test lint notebooks reports bench clean

run: .venv/.has-base
	$(BIN)/tablesdsl compare emperador tavlej-8 --each-reading --games 10000 --report out/report.html

# The engine is compiled first, so that the test processes do not each compile it.
test: .venv/.has-dev
	$(BIN)/tablesdsl run backgammon --games 1 > /dev/null
	$(BIN)/python -m pytest --quiet --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: .venv/.has-notebooks
	$(BIN)/jupyter lab notebooks

reports: .venv/.has-base
	$(BIN)/python reports/build.py

bench: .venv/.has-peers
	$(BIN)/python benchmarks/speed.py

clean:
	rm -rf .venv build dist out *.egg-info

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "tablesdsl needs Python 3.11 or later.")'
	$(PYTHON) -m venv .venv

.venv/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv. The first time, this takes a minute or two."
	$(INSTALL) '.$(if $(filter base,$*),,[$*])'
	@touch $@
