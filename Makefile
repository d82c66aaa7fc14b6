PYTHON ?= python3
BIN := .venv/bin
# Few of the installed modules are ever imported, so Python writes their bytecode as it meets them.
PIP := $(BIN)/pip install -q --no-compile
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all lint bench docs anchors site

demo: .venv/plain  ## Score the oracle on all ten games. Needs no key and no model.
	@rm -rf runs/demo
	$(BIN)/vsenvs eval --agent oracle --out runs/demo
	@echo "$$NEXT_STEPS"

define NEXT_STEPS

That was our strongest built-in player, so it scores about 100. To try next, after `source $(BIN)/activate`:
  Watch its games:     open runs/demo/report.html in a browser
  Play one yourself:   vsenvs play overcooked
  Price a model's run: vsenvs eval --agent openai:gpt-6.2-sol --dry-run
  Follow a tutorial:   docs/tutorials/
endef
export NEXT_STEPS

# Many tests start Python anew, so the bytecode is written first. Each core has a worker, which needs no pool of its own.
test: .venv/test  ## All that needs neither torch, a model nor a browser.
	$(BIN)/python -m compileall -q vsenvs agents mementos_loader
	OMP_NUM_THREADS=1 LOKY_MAX_CPU_COUNT=1 $(BIN)/pytest -q -n auto --dist worksteal

test-all: test .venv/heavy .venv-rllib/ready .venv-verifiers/ready .venv-jax/ready  ## Also the simulations, the extras, the real model and the browsers.
	OMP_NUM_THREADS=1 LOKY_MAX_CPU_COUNT=1 $(BIN)/pytest -q -n auto --dist worksteal -m "slow and not heavy"
	$(BIN)/pytest -q -n auto -k pong  # its two paddles need an extra
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -rs -n 2 --dist loadfile -m "heavy and not rllib"
	.venv-rllib/bin/pytest -q -m "rllib or not heavy" tests/ecosystem/test_rllib.py tests/envs/test_conformance.py
	.venv-jax/bin/pytest -q -rs -m heavy tests/ecosystem/test_jax.py
	.venv-verifiers/bin/pytest -q -m heavy tests/ecosystem/test_verifiers.py

lint: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/groups  ## Speed against its targets. SECTIONS="drawing vectors" runs only those.
	$(PIP) -e ".[train]" --group bench
	$(BIN)/python -m benchmarks $(SECTIONS)

docs: .venv/plain  ## Write the generated tables and pictures again.
	$(BIN)/python docs/generate.py

site: .venv/groups  ## Build the manual into build/site. Any warning, such as a broken link, is an error.
	$(PIP) --group site
	rm -rf build/site
	$(BIN)/sphinx-build -q --fail-on-warning --conf-dir docs . build/site

anchors: .venv/heavy  ## Measure and save all anchors again, and the calls that a dry run expects.
	$(BIN)/vsenvs anchors --save
	$(BIN)/vsenvs anchors --partners --save
	$(BIN)/python -m tools.measure_calls

.venv/plain: pyproject.toml
	$(PYTHON) -m venv .venv
	@echo "Installing into .venv, which takes about 20 seconds."
	$(PIP) -e .
	touch $@

.venv/groups: .venv/plain
	$(PIP) "pip>=25.1"
	touch $@

.venv/test: .venv/groups
	$(PIP) --group test
	touch $@

.venv/heavy: .venv/test
	$(PIP) -e ".[train,local,anthropic,rl,torchrl,dask,figures,pong2,inspect]" --group heavy
	$(PIP) --no-deps moviepy
	touch $@

# RLlib pins an older Gymnasium, so the core suite runs on that too.
.venv-rllib/ready: pyproject.toml
	$(PYTHON) -m venv .venv-rllib
	.venv-rllib/bin/pip install -q -e . "ray[rllib]" pytest hypothesis
	touch $@

# verifiers pins an older openai than Inspect takes. Its real model is served from the main environment.
.venv-verifiers/ready: pyproject.toml
	$(PYTHON) -m venv .venv-verifiers
	.venv-verifiers/bin/pip install -q --no-compile -e ".[verifiers]" pytest hypothesis
	touch $@

# JaxMARL holds Gymnasium back too.
.venv-jax/ready: pyproject.toml
	$(PYTHON) -m venv .venv-jax
	.venv-jax/bin/pip install -q -e ".[jax,pong2]" jaxmarl pytest hypothesis
	touch $@
