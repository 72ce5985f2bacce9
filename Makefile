PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test lint install

demo: $(INSTALLED)
	@$(BIN)/rolltune demo

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@# mypy cannot follow the mapping from these folders to the package rolltune.
	@mkdir -p .typing/rolltune && ln -sf ../../roll ../../tuners ../../service .typing/rolltune/
	MYPYPATH=.typing $(BIN)/mypy -p rolltune
	$(BIN)/lint-imports --no-cache

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rolltune needs Python 3.11 or later. Name one with PYTHON=...")'
	$(PYTHON) -m venv .venv
	@echo "Installing into .venv, which takes a few minutes the first time."
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[demo,dev]'
	@touch $@
