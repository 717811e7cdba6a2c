PYTHON ?= python3
BIN := .venv/bin
PACKAGES := app analytics etl migrations models sql
# The strict editable install links file by file, so a new file needs a reinstall.
FILES := $(shell find $(PACKAGES) -type f -not -path '*/__pycache__/*' | sort | cksum | cut -d' ' -f1)
INSTALL := PYTHONWARNINGS=ignore $(BIN)/pip install --quiet --no-compile --constraint constraints.txt --config-settings editable_mode=strict
WORKERS := --numprocesses 2 --dist loadfile --no-loadscope-reorder

# Only what is imported gets compiled, and then once rather than by every command.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-lowest lint format install dictionary bench fuzz

demo: .venv/installed-$(FILES)
	$(BIN)/touchline demo

test: lint
	OMP_NUM_THREADS=1 $(BIN)/pytest $(WORKERS)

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

install: .venv/installed-dev-$(FILES)

dictionary: install
	$(BIN)/touchline demo --teams 2 > /dev/null
	$(BIN)/touchline --demo db dictionary > docs/dictionary.md

BENCHMARKS := ingest nightly scale checks models validation rating pressure passes hockey basketball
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

.venv/installed-$(FILES): pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	rm -f .venv/installed-* && touch $@

.venv/installed-dev-$(FILES): pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	rm -f .venv/installed-* && touch $@ .venv/installed-$(FILES)

.venv-socceraction/installed: benchmarks/socceraction-requirements.txt
	$(PYTHON) -m venv .venv-socceraction
	.venv-socceraction/bin/pip install --quiet --requirement $<
	touch $@
