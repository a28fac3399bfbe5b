BIN := .venv/bin
INSTALLED := .venv/.installed

# DATA reaches the shell as a variable, so that spaces and quotes in it survive.
override DATA := $(value DATA)
export DATA
export PATH := $(PATH):$(CURDIR)/.tools/bin

.PHONY: setup run test

setup: $(INSTALLED)
	@sh scripts/install-tesseract.sh

run: setup
	$(BIN)/nutsbolts run $(if $(DATA),"$$DATA")

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Marked last, so that an interrupted set-up is done again.
$(INSTALLED): pyproject.toml constraints.txt hatch_build.py
	@rm -f $@
	sh scripts/create-venv.sh
	$(BIN)/python -m pip install -c constraints.txt -e ".[dev]"
	@touch $@
