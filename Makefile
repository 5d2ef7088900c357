# Every target makes .venv first if need be. Pass Snakemake flags as FLAGS, such as FLAGS="--config mirror=DIR".
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

EXPERIMENTS := demo paper shortfalls structured theory tabular practice sequences matrices questions regression \
	matching melodies

.PHONY: $(EXPERIMENTS) install verify figures readme test test-kernel test-cluster lint bench pins

$(EXPERIMENTS) verify: $(INSTALLED)
	$(BIN)/snakemake $@ $(FLAGS)

install: $(INSTALLED)

$(INSTALLED): envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "goodsim needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement envs/requirements.txt --editable .
	touch $@

figures: $(INSTALLED)
	$(BIN)/goodsim figures results/published/*

readme: $(INSTALLED)
	$(BIN)/python docs/readme.py

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# The numerical tests again, with other rounding: under Sandybridge's BLAS kernels, or Nehalem's where those are the default.
NUMERICAL := estimators metric_learners neighbors rounding sllc sparse_linear ties verify
KERNEL ?= $(if $(findstring Sandybridge,$(shell $(BIN)/python -c \
	'import numpy; from goodsim.planning.digests import blas_kernel; print(blas_kernel())')),Nehalem,Sandybridge)

test-kernel: $(INSTALLED)
ifeq ($(shell uname -m),x86_64)
	OPENBLAS_CORETYPE=$(KERNEL) $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile \
		$(wildcard $(NUMERICAL:%=tests/test_%.py) $(NUMERICAL:%=tests/*/test_%.py))
else
	@echo "Skipped: the second kernel is one for x86-64."
endif

test-cluster: $(INSTALLED)
	tests/cluster/run $(FLAGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakemake --lint

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks $(FLAGS)

pins: $(INSTALLED)
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate \
		--quiet --output-file envs/requirements.txt
	{ echo '# Written by `make pins`. Third-party packages only: the workflow lends goodsim itself.'; \
		printf 'channels: [conda-forge]\ndependencies:\n  - python=3.11\n  - pip\n  - pip:\n'; \
		sed 's/^/      - /' envs/requirements.txt; } > envs/environment.yaml
