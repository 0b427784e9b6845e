PYTHON ?= python3
BIN := .venv/bin

.PHONY: all test lint install starter

# For example: make all VARS="--vars.corpus reviews.csv"
all: install
	$(BIN)/python -m spacy project run all . $(VARS)

# Two processes of one thread each do more than one of two.
test: install
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

install: .venv/.installed

.venv/.installed: setup.cfg pyproject.toml constraints.txt
	$(if $(shell $(PYTHON) -c "import sys; sys.version_info < (3, 15) or print(1)" 2>/dev/null),,\
		$(error Python 3.15 or later is needed, and $(PYTHON) is not. Name one: make PYTHON=python3.15))
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dask,dev,benchmarks]"
	$(BIN)/vwspr get-parser
	touch $@

# Rebuilds the bundled model. The excluded corpora are those that the benchmarks score on.
TEST_SETS := imdb imdb_dev amazon_stars amazon_dev amazon_short_skewed \
	$(addprefix sentences/,hard dynasent tweets) \
	$(addprefix aspects/,jasen_restaurant jasen_laptop semeval_restaurant semeval_laptop)
corpora = $(foreach name,$(2),--$(1) "$(DATA)/$(name).jsonl.gz")

starter: install
	$(BIN)/python scripts/get_data.py demo corpus/movies.jsonl --size 40000
	$(BIN)/python -m scripts.starter --movies corpus/movies.jsonl --nltk "$(NLTK)" $(VARS) \
		$(call corpora,products,amazon_categories amazon_opinion_pairs) \
		$(call corpora,posts,sentences/tweets_unlabelled topics/banking77) \
		$(call corpora,exclude,$(TEST_SETS))
