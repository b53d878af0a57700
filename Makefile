# Each target sets up what it needs in .venv, at the versions of constraints.txt.
PYTHON ?= python3
BIN := .venv/bin
UV ?= $(BIN)/uv
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test test-slow test-browser lint extension notebooks notebook-outputs reports bench constraints clean

run: .venv/.has-base
	$(BIN)/tablesdsl compare emperador --each-reading --agents random,greedy --games 500 --report out/report.html
	@echo
	$(BIN)/tablesdsl compare tavlej-8 svensk-bradspel nard --agents random,greedy --games 500 --report out/tavlej.html

# The engine is compiled first, so that the test processes do not each compile it.
test test-slow: .venv/.has-test
	$(BIN)/python -c 'from simulate._engine import kernel_functions; kernel_functions()'
	$(BIN)/python -m pytest --quiet --numprocesses auto --maxprocesses 4 --dist worksteal \
	  -m '$(if $(filter test,$@),not )slow'

# Drives a real JupyterLab, and needs Chromium or Chrome.
test-browser: .venv/.has-dev
	$(BIN)/python -m pytest --quiet tests/browser

lint: .venv/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Checks the types of the JupyterLab extension, and builds it into simulate/_lab/extensions. This needs Node.
extension:
	cd extension && npm ci && npm run build

notebooks: .venv/.has-notebooks
	$(BIN)/tablesdsl lab notebooks

# Runs the notebooks again, and keeps the new outputs in them.
notebook-outputs: .venv/.has-test
	$(BIN)/python docs/run_notebooks.py

reports: .venv/.has-base
	$(BIN)/python reports/build.py

bench: .venv/.has-peers
	$(BIN)/python benchmarks/speed.py

# Pins what pyproject.toml newly asks for. To renew the other pins too: make constraints UV_FLAGS=--upgrade
constraints: | $(if $(filter file,$(origin UV)),$(BIN)/uv)
	$(UV) pip compile pyproject.toml --extra dev --extra notebooks --extra cluster --universal --python-version 3.11 \
	  --only-binary :all: --no-annotate --system-certs --no-python-downloads --quiet \
	  --custom-compile-command 'make constraints' --output-file constraints.txt $(UV_FLAGS)

clean:
	rm -rf .venv build dist out *.egg-info

# Debian's Python without python3-venv leaves an environment with no pip, which must not pass for a whole one.
$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "tablesdsl needs Python 3.11 or later.")'
	$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }

$(BIN)/uv: | $(BIN)/python
	$(INSTALL) uv

# pip would compile on one core, and the libraries' own tests too, which are over a quarter of their code.
# As with pip, a file that does not compile is no failure.
.venv/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv. The first time, this takes a minute or two."
	$(INSTALL) --no-compile --editable '.$(if $(filter base,$*),,[$*])'
	$(BIN)/python -W ignore -m compileall -qq -j 0 -x /tests/ .venv/lib simulate tablesdsl || true
	@touch $@
