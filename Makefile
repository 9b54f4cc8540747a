# Needs only Python 3.11 or later. The first run makes .venv and installs into it.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint pins

demo: $(VENV)/installed
	$(BIN)/byname serve --demo

test: $(VENV)/installed-dev
	$(BIN)/pytest -n 3 --dist worksteal $(PYTEST_ARGS)

# The browser code's linters need Node.
lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm install --no-audit --no-fund
	npm run lint

# Needs uv. Run it after changing the dependencies in pyproject.toml.
pins:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml \
		--extra test --extra lint -c requirements.txt -o requirements-dev.txt

$(VENV)/installed: pyproject.toml requirements.txt package.json
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -r requirements.txt -e .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed requirements-dev.txt
	$(BIN)/pip install -q -r requirements-dev.txt
	touch $@
