PYTHON ?= python3
BIN := .venv/bin
# numpy's thread teams only slow the bots' small arrays.
export OPENBLAS_NUM_THREADS := 1

.PHONY: run test test-quick test-generated bench bench-growth bench-neighbours bench-processes bench-tournaments bench-bots bench-search soak lint lint-client lint-types types messages vendor pins

run: .venv/requirements.done
	$(BIN)/python manage.py serve

# The accessibility test needs axe-core, and is skipped where there is no npm to fetch it.
test: .venv/requirements-test.done $(if $(shell command -v npm),node_modules)
	$(BIN)/python -m pytest --dist worksteal -n auto --maxprocesses 4 $(ARGS)

test-quick:
	$(MAKE) test ARGS="-m 'not slow' $(ARGS)"

test-generated: .venv/requirements-test.done .venv/requirements-lint.done .venv/generator.done node_modules
	PYTHONPATH=. $(BIN)/python .ci/play_generated.py

bench: .venv/requirements-test.done benchmarks/peer/node_modules
	$(BIN)/python -m benchmarks.moves $(ARGS)

bench-growth: .venv/requirements-test.done
	$(BIN)/python -m benchmarks.growth $(ARGS)

bench-neighbours: .venv/requirements-test.done
	$(BIN)/python -m benchmarks.neighbours $(ARGS)

bench-processes: .venv/requirements-test.done
	$(BIN)/python -m benchmarks.processes $(ARGS)

bench-tournaments: .venv/requirements-test.done
	$(BIN)/python -m benchmarks.tournaments $(ARGS)

soak: .venv/requirements-test.done
	$(BIN)/python -m benchmarks.soak $(ARGS)

node_modules benchmarks/peer/node_modules: %node_modules: %package.json
	cd $(@D) && npm install --no-package-lock --no-audit --no-fund
	@touch $@

bench-bots: .venv/requirements.done
	$(BIN)/python -m benchmarks.bots $(ARGS)

bench-search: .venv/requirements.done
	PYTHONPATH=examples/spades $(BIN)/python -m benchmarks.search $(ARGS)

lint: .venv/requirements-test.done .venv/requirements-lint.done lint-types lint-client
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

lint-client: node_modules
	node_modules/.bin/biome ci --error-on-warnings
	node_modules/.bin/tsc
	node_modules/.bin/tsc -p notifications
	node --import ./web/tests/client/board-imports.js --test web/tests/client/*.test.js $(wildcard games/catalog/*/tests/*.test.js)

API_TYPES := web/static/client/types/api.d.ts
GENERATE_TYPES := PYTHONPATH=. $(BIN)/python .ci/browser_schema.py \
	| node_modules/.bin/openapi-typescript --default-non-nullable=false

types: .venv/requirements.done node_modules
	$(GENERATE_TYPES) --output $(API_TYPES)

lint-types: .venv/requirements.done node_modules
	$(GENERATE_TYPES) | diff $(API_TYPES) - || { echo "$(API_TYPES) is out of date. Run: make types"; exit 1; }

# Brings every language's catalogues up to date with the code, the games' own included.
messages: .venv/requirements.done
	set -e; export PYTHONPATH=examples/spades PARLOUR_GAMES=parlour_spades; \
	for language in $(notdir $(wildcard core/i18n/locale/*)); do \
		for kind in "" $(notdir $(patsubst %/rules.py,%,$(wildcard games/catalog/*/rules.py))) spades; do \
			$(BIN)/python manage.py messages $$kind $$language; \
		done; \
	done

VENDOR := web/static/client/vendor

# Copies the Preact that package.json names. A browser cannot find "preact" by its bare name.
vendor: node_modules
	sed '/sourceMappingURL/d' node_modules/preact/dist/preact.mjs >$(VENDOR)/preact.js
	sed '/sourceMappingURL/d; s|from"preact"|from"./preact.js"|' node_modules/preact/hooks/dist/hooks.mjs >$(VENDOR)/hooks.js
	cp node_modules/preact/LICENSE $(VENDOR)/LICENSE

COMPILE := $(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate

pins: .venv/requirements-lint.done
	$(COMPILE) pyproject.toml --extra test -o requirements-test.txt
	$(COMPILE) pyproject.toml -c requirements-test.txt -o requirements.txt
	$(COMPILE) pyproject.toml --extra lint -c requirements-test.txt -o requirements-lint.txt
	$(COMPILE) --group generator -o .ci/requirements-generator.txt

.venv/generator.done: .ci/requirements-generator.txt | $(BIN)/pip
	$(BIN)/python -m venv .venv/generator
	.venv/generator/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

.venv/%.done: %.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Parlour needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
