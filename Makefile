PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
LOCK := envs/requirements.lock

.PHONY: run test test-cluster setup format reference bench scale accuracy lock

# Pass a target or flags as in: make ARGS="sweeps --cores 4"
run: setup
	@$(BIN)/tksdl run $(ARGS)

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

# Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
test-cluster: setup
	unshare --net $(BIN)/pytest tests/cluster/check_cluster.py

setup: $(VENV)/installed

$(VENV)/installed: $(LOCK) pyproject.toml
	@$(if $(shell "$(PYTHON)" -c "import sys; print('yes' * (sys.version_info >= (3, 11)))" 2>/dev/null),,$(error tksdl needs Python 3.11 or newer, which "$(PYTHON)" is not. Name one, as in: make PYTHON=python3.12))
	"$(PYTHON)" -m venv --clear $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --require-hashes --no-deps -r $(LOCK)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-index --no-deps --no-build-isolation -e .
	touch $@

format: setup
	$(BIN)/ruff format --quiet .
	$(BIN)/snakefmt Snakefile workflow
	$(BIN)/python -m tksdl.settings.reference config/README.md
	$(BIN)/ruff check --fix --quiet .

# Refresh results/reference/ from the default run.
reference: setup
	$(BIN)/tksdl run
	mkdir -p results/reference
	cp $(addprefix results/tables/,crr.csv crr.md crr_paper.md crr_published.md findings.md) results/reference/
	cp $(addprefix results/figures/orl/,crr.png cmc.png timing.png) results/reference/

bench: setup
	$(BIN)/python benchmarks/speed.py $(ARGS)

scale: setup
	$(BIN)/python benchmarks/scale.py "$${TMPDIR:-/tmp}" $(ARGS)

accuracy: setup
	$(BIN)/python benchmarks/accuracy.py "$(YALE)" "$(CMU)"

# Needs uv.
lock:
	uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 --generate-hashes --no-header --no-annotate -o $(LOCK)
