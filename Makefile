PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench bytecode

demo: bytecode
	@echo "== The sound designs"
	$(BIN)/specproof check
	@echo
	@echo "== The same matmul design with four faults in its model"
	$(BIN)/specproof check examples/asw-regression; test $$? -eq 1

test: lint bytecode
	$(BIN)/pytest -n auto

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

BENCHMARKS ?= mutants rewrites questions fuzz_parsers fuzz_readers limits speed peers

bench: .venv/.bench bytecode
	@missed=""; for name in $(BENCHMARKS); do \
		echo "== $$name"; $(BIN)/python -m benchmarks.$$name || missed="$$missed $$name"; \
	done; test -z "$$missed" || { echo "Targets missed:$$missed"; exit 1; }

# An editable install has no bytecode, and with PYTHONDONTWRITEBYTECODE set it would be compiled on every run.
bytecode: .venv/.base
	@$(BIN)/python -m compileall -q checker

.venv/.base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev .venv/.bench: .venv/.%: .venv/.base
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
