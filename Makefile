PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint lowest bench bytecode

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

# A short slice of the tests that reaches every dependency, on the lowest versions that pyproject.toml allows.
LOWEST := .venv/lowest
LOWEST_TESTS := tests/test_api.py tests/cli/test_check.py tests/readers/rule_file tests/prover/test_portfolio.py \
	tests/readers/code/cpp/test_programs.py tests/readers/code/cpp/test_entries.py tests/checks/documents/test_scenarios.py tests/derive/test_solve.py \
	tests/readers/prose/formats tests/reports/test_actions.py tests/trackers/test_client.py tests/trackers/test_released.py

lowest: .venv/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable .
	$(BIN)/uv pip install --quiet --python $(LOWEST) --compile-bytecode hypothesis jsonschema pytest pytest-xdist
	$(LOWEST)/bin/pytest -q -n auto $(LOWEST_TESTS)

BENCHMARKS ?= mutants rewrites questions design_questions floats fuzz_parsers fuzz_readers cpp_programs python_programs loop_programs limits packages speed peers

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
