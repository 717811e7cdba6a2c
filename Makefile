PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --no-compile --constraint constraints.txt
WORKERS := --numprocesses 2 --dist loadfile --no-loadscope-reorder

# Only what is imported gets compiled, and then once rather than by every command.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-quick test-install test-lowest lint format install dictionary defaults bench fuzz

demo: .venv/installed
	$(BIN)/touchline demo

test: lint
	OMP_NUM_THREADS=1 $(BIN)/pytest $(WORKERS)

test-quick: install
	OMP_NUM_THREADS=1 $(BIN)/pytest $(WORKERS) -m "not slow"

# The wheel, the sdist and the last commit, each in a new environment outside this folder.
test-install: install
	$(BIN)/python -m support.installs

# The oldest release of each dependency that pyproject.toml allows, with today's test tools.
test-lowest:
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/pip install --quiet --constraint constraints.txt uv hypothesis playwright pytest pytest-xdist
	.venv-lowest/bin/uv pip install --quiet --python .venv-lowest --resolution lowest-direct \
		--requirements pyproject.toml --extra deep --extra parquet --extra pressure --extra tracking
	.venv-lowest/bin/uv pip install --quiet --python .venv-lowest --no-deps --reinstall .
	OMP_NUM_THREADS=1 .venv-lowest/bin/pytest $(WORKERS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p touchline
	$(BIN)/lint-imports

format: install
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

install: .venv/installed-dev

dictionary: install
	$(BIN)/touchline demo --teams 2 > /dev/null
	$(BIN)/touchline --demo db dictionary > docs/dictionary.md

# The coefficients that Touchline ships, for positions and for xG.
defaults: install
	$(BIN)/python -m benchmarks.defaults

BENCHMARKS := ingest feeds nightly scale checks models stats validation rating pressure passes hockey basketball
bench:
	$(MAKE) --keep-going $(BENCHMARKS:%=bench-%)

EACH ?= 20
fuzz: install
	$(BIN)/pip install --quiet atheris==3.0.0
	$(BIN)/python -m benchmarks.fuzz $(EACH)

bench-ingest bench-rating: .venv-socceraction/installed

bench-%: install
	$(BIN)/python -m benchmarks.$*

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	touch $@ .venv/installed

.venv-socceraction/installed: benchmarks/socceraction-requirements.txt
	$(PYTHON) -m venv .venv-socceraction
	.venv-socceraction/bin/pip install --quiet --requirement $<
	touch $@
