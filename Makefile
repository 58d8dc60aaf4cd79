PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
OLD = $(VENV)/old-duckdb

.PHONY: demo test test-engines lint references benchmark

demo: $(VENV)/installed
	@$(BIN)/blocklift demo

test: $(VENV)/installed-test
	$(BIN)/pytest -q -n 2

# Needs PostgreSQL, Java 17 or later, and Chromium on the machine.
test-engines: $(VENV)/installed-test $(VENV)/installed-spark $(OLD)/installed
	BLOCKLIFT_OLD_PYTHON=$(abspath $(OLD))/bin/python BLOCKLIFT_DBT=$(abspath $(OLD))/bin/dbt \
		$(BIN)/pytest -q -n 2 --dist loadgroup -m engines

lint: $(VENV)/installed-test $(VENV)/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	@# sqlfluff only warns when it can't render a file, so its output is checked too.
	report=$$($(BIN)/sqlfluff lint --processes 2 --disable-progress-bar sql 2>&1); status=$$?; echo "$$report"; \
		[ $$status = 0 ] && ! echo "$$report" | grep -q "Unable to lint"

references: $(VENV)/installed
	$(BIN)/python -m scripts.references

benchmark: $(VENV)/installed-benchmark
	$(BIN)/python -m benchmarks $(SUITES)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

# dbt and BI drivers pin older libraries, so they get an environment of their own.
$(OLD)/installed: | $(BIN)/pip
	$(PYTHON) -m venv $(OLD)
	$(OLD)/bin/pip install -q "duckdb==1.4.*" "dbt-core<1.12" dbt-duckdb
	@touch $@

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	@touch $@

$(VENV)/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e ".[$*]"
	@touch $@
