PYTHON ?= python3
BIN := .venv/bin

.PHONY: all test lint install

# For example: make all VARS="--vars.corpus reviews.csv"
all: install
	$(BIN)/python -m spacy project run all . $(VARS)

test: install
	$(BIN)/python -m pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: .venv/.installed

.venv/.installed: setup.cfg pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	$(BIN)/vwspr get-parser
	touch $@
