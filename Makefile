# make          run the default experiment; ARGS go to Snakemake, as in  make ARGS="--configfile presets/sample.yaml"
# make test     run the tests
# make bench    time each stage beside its peer; see docs/performance.md
# make lint     check the style, the types and the import contracts
# make test-slurm  run the sample on a one-node Slurm; needs root, Slurm and munge
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run install test bench test-slurm lint

run: $(INSTALLED)
	$(BIN)/snakemake --cores all $(ARGS)

install: $(INSTALLED)

test: $(INSTALLED)
	$(BIN)/pytest -n 2 --dist loadgroup

bench: $(INSTALLED)
	-$(BIN)/pip install -q -c envs/requirements.txt pykeen pywsd
	$(BIN)/python -m benchmarks $(ARGS)

test-slurm: $(INSTALLED)
	$(BIN)/pytest -m slurm

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile rules

# Started outside the checkout, where pyenv does not demand the version in .python-version.
$(INSTALLED): .python-version pyproject.toml envs/requirements.txt
	cd / && $(if $(findstring /,$(PYTHON)),"$(abspath $(PYTHON))",$(PYTHON)) "$(CURDIR)/envs/create_venv.py"
	$(BIN)/pip install -r envs/requirements.txt -e ".[dev,spacy,transformer]"
	$(BIN)/gogi install-gensim
	touch $@
