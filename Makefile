PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder
INSTALLED := .venv/.installed
LINKS := .typing/rolltune
DATA ?= ../shared/data
# The pip that comes with Python 3.11 takes twice as long to install the dependencies.
PIP_VERSION := 25.3

.PHONY: demo test check bench cuda lint install

demo: $(INSTALLED)
	@$(BIN)/rolltune demo

test: $(INSTALLED)
	$(PYTEST)

# Lint, and every test that needs no Ray, server or browser.
check: lint
	$(PYTEST) -m "not system"

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks --data $(DATA) $(PARTS)

# This installs nothing, so that it runs with the torch that a GPU machine already has.
cuda: $(LINKS)
	PYTHONPATH=.typing $(PYTHON) -m unittest --verbose tests/test_cuda.py
	PYTHONPATH=.typing $(PYTHON) -m benchmarks --data $(DATA) cuda

lint: $(INSTALLED) $(LINKS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	MYPYPATH=.typing $(BIN)/mypy -p rolltune
	$(BIN)/lint-imports --no-cache

install: $(INSTALLED)

# The package rolltune as a folder, for mypy and for a Python where it is not installed.
$(LINKS):
	@mkdir -p $@ && ln -sf ../../roll ../../tuners ../../service $@/

$(INSTALLED): pyproject.toml setup.py constraints.txt $(wildcard roll/fused/*pp)
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rolltune needs Python 3.11 or later. Name one with PYTHON=...")'
	$(PYTHON) -m venv .venv
	@echo "Installing into .venv, which takes a few minutes the first time."
	$(BIN)/pip install --quiet pip==$(PIP_VERSION)
	$(BIN)/pip install --quiet $(PIP_FLAGS) --constraint constraints.txt --editable '.[bench,demo,dev]'
	@touch $@
