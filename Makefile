# h5py and scikit-image have no release built for Python 3.15 yet.
PYTHON ?= python$(shell cat .python-version)
VENV := .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps
LOCK := envs/requirements.lock
DEV_LOCK := envs/requirements-dev.lock
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: run test quick checks test-cluster setup setup-dev format reference results bench scale lock

# Pass a target or flags as in: make ARGS="sweeps --cores 4"
run: setup
	@$(BIN)/tksdl run $(ARGS)

test: checks
	$(PYTEST)

# For use while editing: it leaves out the tests that start the workflow, or compile from nothing.
quick: checks
	$(PYTEST) -m "not slow"

checks: setup-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint
	$(BIN)/python -m compileall -q src

# Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
test-cluster: setup-dev
	unshare --net $(BIN)/pytest tests/cluster/check_cluster.py

setup: $(VENV)/installed

setup-dev: $(VENV)/installed-dev

# Only what a run needs.
$(VENV)/installed: $(LOCK) pyproject.toml
	@$(if $(shell "$(PYTHON)" -c "import sys; print('yes' * (sys.version_info >= (3, 14)))" 2>/dev/null),,$(error tksdl needs Python 3.14 or newer, which "$(PYTHON)" is not. Name one, as in: make PYTHON=python3))
	"$(PYTHON)" -m venv --clear $(VENV)
	$(PIP) --require-hashes -r $(LOCK)
	$(PIP) --no-index --no-build-isolation -e .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed $(DEV_LOCK)
	$(PIP) --require-hashes -r $(DEV_LOCK)
	touch $@

format: setup-dev
	$(BIN)/ruff format --quiet .
	$(BIN)/snakefmt Snakefile workflow
	$(BIN)/python -m tksdl.settings.reference
	$(BIN)/ruff check --fix --quiet .

# Refresh results/reference/ from the default run.
reference: setup
	$(BIN)/tksdl run
	mkdir -p results/reference
	cp $(addprefix results/tables/,crr.csv crr.md crr_paper.md crr_published.md verification.md open_set.md findings.md) results/reference/
	cp $(addprefix results/figures/orl/,crr.png cmc.png timing.png) results/reference/

bench: setup-dev
	$(BIN)/python benchmarks/speed.py $(ARGS)

scale: setup
	$(BIN)/python benchmarks/scale.py "$${TMPDIR:-/tmp}" $(ARGS)

# Rewrite docs/results.md from the ready configs. That page says what DATA must hold.
results: setup
	$(BIN)/python benchmarks/subsets.py "$(DATA)"
	$(BIN)/python benchmarks/results_page.py "$(DATA)" $(ARGS)

# Pin the latest release of each library. Needs uv.
COMPILE := uv pip compile --quiet pyproject.toml --group build --universal --python-version 3.14 --generate-hashes --no-header --no-annotate
lock:
	$(COMPILE) --upgrade --extra dev -o $(DEV_LOCK)
	$(COMPILE) --upgrade -c $(DEV_LOCK) -o $(LOCK)
