PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
INSTALL := $(BIN)/pip install

.PHONY: demo test test-sqlite test-postgresql setup lint messages screenshots fuzz
.PHONY: bench bench-tokens bench-first-token bench-first-start bench-volume bench-workers bench-assertions
.PHONY: bench-production bench-import bench-products bench-guided bench-search bench-skills bench-operators

demo: $(READY)
	$(BIN)/comptoir serve --demo $(if $(PORT),--port $(PORT))

# Side by side, since the tests on PostgreSQL spend much of their time waiting for processes and leases.
test: $(READY)-dev
	$(MAKE) -j2 test-sqlite test-postgresql

test-sqlite: lint
	$(BIN)/pytest -q -n 2 --dist worksteal

test-postgresql: $(READY)-dev
	COMPTOIR_TEST_DATABASE=postgresql $(BIN)/pytest -q -n 2 --dist worksteal

bench: $(READY)-dev .venv/peers/.ready
	$(BIN)/python -m tests.benchmarks.frameworks .venv/peers/bin/python

# The same Python and the same pins as Comptoir's, since the peers call its order functions.
.venv/peers/.ready: requirements.txt tests/benchmarks/frameworks/requirements.txt | $(READY)
	$(BIN)/python -m venv .venv/peers
	.venv/peers/bin/python -m pip install --quiet $(addprefix -r ,$^)
	touch $@

bench-first-token: $(READY)-dev
	$(BIN)/python -m tests.benchmarks.first_token

bench-first-start: $(READY)-dev
	$(BIN)/python -m tests.benchmarks.first_start

bench-volume: $(READY)-dev
	COMPTOIR_TEST_DATABASE=postgresql $(BIN)/python -m tests.benchmarks.volume

bench-workers: $(READY)-dev
	$(BIN)/python -m tests.benchmarks.workers

bench-production: $(READY)-dev
	$(BIN)/python -m tests.benchmarks.production

bench-import: $(READY)-dev
	$(BIN)/python -m tests.benchmarks.importing

bench-products: $(READY)-dev
	$(BIN)/python -m tests.benchmarks.products

bench-tokens: $(READY)-dev
	$(BIN)/python -m tests.benchmarks.return_tokens

bench-guided: $(READY)-dev
	$(BIN)/python -m tests.benchmarks.guided_turn

bench-search: $(READY)-dev
	COMPTOIR_TEST_DATABASE=postgresql $(BIN)/python -m tests.benchmarks.search

bench-assertions: $(READY)-dev
	$(BIN)/pytest -q -s tests/benchmarks/assertions.py

bench-skills: $(READY)-dev
	$(BIN)/python -m tests.benchmarks.skills

bench-operators: $(READY)-dev
	COMPTOIR_TEST_DATABASE=postgresql $(BIN)/python -m tests.benchmarks.operators

# In an environment of its own, so that its tools need no pins. Try: make fuzz FUZZ="help api --seconds 60"
fuzz: .venv/fuzz/.ready
	.venv/fuzz/bin/python -m tests.fuzz $(FUZZ)

.venv/fuzz/.ready: requirements.txt
	$(PYTHON) -m venv .venv/fuzz
	.venv/fuzz/bin/pip install --quiet -r requirements.txt "atheris>=3,<4" "schemathesis>=4.32,<5"
	touch $@

setup: $(READY)-dev

lint: $(READY)-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs GNU gettext. Run it, translate what is new in django.po, and run it again.
messages: $(READY)
	$(BIN)/comptoir makemessages --all --no-location --no-obsolete --no-wrap --ignore tests
	for po in assistant/locale/*/LC_MESSAGES/django.po; do msgfmt --check-format -o $${po%.po}.mo $$po || exit; done

screenshots: $(READY)-dev
	$(BIN)/pytest -q tests/browser/screenshots.py

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Comptoir needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	@echo "Installing Comptoir in .venv. The first time, this takes a minute or two."
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) --quiet -r requirements.txt
	$(INSTALL) --quiet --no-deps --editable .
	touch $@

$(READY)-dev: $(READY) requirements-dev.txt
	$(INSTALL) --quiet -r requirements-dev.txt
	touch $@
