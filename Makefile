PYTHON ?= python3
VENV ?= .venv
BENCHMARK ?= speed
BIN := $(VENV)/bin

# OpenVINO sends no usage telemetry when CI is true.
RUN := CI=true HF_HUB_DISABLE_TELEMETRY=1

.PHONY: demo test test-optimum test-clients test-drivers test-families test-nodes gpu-compilers soak soak-serve benchmark gpu-kit lint format install clean

demo: install
	$(RUN) $(BIN)/python samples/isolation_demo.py

# Two processes, because a first run mostly waits for the kernel compiler, which uses one core.
test: install
	$(RUN) $(BIN)/python -m pytest -n 2 --dist loadfile $(PYTEST_ARGS)

# Every export, and not only one of each kind.
test-families: install
	$(RUN) $(BIN)/python -m pytest tests/families -m "sweep or not sweep"

# DRIVERS picks among pocl, intel and rusticl.
test-drivers: install
	$(RUN) scripts/test-drivers.sh $(BIN)/python $(DRIVERS)

# Replicas on two Ray nodes on loopback, which are then killed.
test-nodes: install
	$(BIN)/python -m pip install --quiet --editable ".[ray]"
	$(RUN) $(BIN)/python -m pytest tests/server/ray/test_nodes.py $(PYTEST_ARGS)

# In an environment of its own, because transformers pins tokenizers.
test-optimum: install .venv-optimum/installed
	$(RUN) .venv-optimum/bin/python -m pytest tests/integrations/optimum $(PYTEST_ARGS)

# llama.cpp's converter, which the benchmarks run here, imports sentencepiece.
# torchvision comes with optimum-intel, and breaks importing transformers unless it was built for this torch.
.venv-optimum/installed: pyproject.toml
	$(PYTHON) -m venv .venv-optimum
	.venv-optimum/bin/python -m pip install --quiet --no-compile torch==2.13.0
	.venv-optimum/bin/python -m pip install --quiet --no-compile --editable ".[export]" pytest sentencepiece torch==2.13.0
	.venv-optimum/bin/python -m pip uninstall --quiet --yes torchvision
	touch $@

# Other people's clients against a server on loopback. They have many dependencies, and change often.
test-clients: install .venv-clients/installed
	$(RUN) .venv-clients/bin/python -m pytest tests/clients $(PYTEST_ARGS)

.venv-clients/installed: pyproject.toml
	$(PYTHON) -m venv .venv-clients
	.venv-clients/bin/python -m pip install --quiet --no-compile --editable ".[serve]" psutil pytest \
		langchain-openai "lm-eval[api]" openai-agents
	touch $@

# The random tests, run long.
soak: install
	$(RUN) OVKV_MACHINE_ACTIONS=100000 OVKV_INVARIANCE_RUNS=1000 OVKV_SPECULATION_CASES=1000 \
		OVKV_DISK_ACTIONS=100000 OVKV_DISK_CONVERSATIONS=1000 OVKV_DISK_KILLS=200 \
		$(BIN)/python -m pytest tests/state/test_machine.py tests/state/test_disk.py \
		tests/runtime/test_invariance_proof.py tests/generation/test_speculation.py

soak-serve: install
	$(RUN) $(BIN)/python -m scripts.serve_soak
	$(RUN) $(BIN)/python -m scripts.serve_soak --state-dir

# In an environment of its own, because openvino-genai pins openvino. optimum-intel exports its models.
benchmark: install .venv-benchmark/installed .venv-optimum/installed
	$(RUN) OVKV_BENCHMARK_EXPORTER=$(abspath .venv-optimum/bin/optimum-cli) \
		.venv-benchmark/bin/python benchmarks/$(BENCHMARK).py $(CASES)

.venv-benchmark/installed: pyproject.toml
	$(PYTHON) -m venv .venv-benchmark
	.venv-benchmark/bin/python -m pip install --quiet --editable ".[benchmark]"
	touch $@

# Builds the GPU kernels for real cards, which needs none.
gpu-compilers: install
	scripts/gpu_compilers/install.sh $(BIN)/python build/compilers
	$(RUN) $(BIN)/python scripts/gpu_compilers build/compilers $(COMPILER_ARGS)

# For a machine with a GPU and no network.
gpu-kit: $(VENV)/installed
	$(BIN)/python scripts/gpu_kit.py $(KIT_ARGS)

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/installed
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

install: $(VENV)/installed
	@scripts/ensure-opencl.sh $(BIN)/python

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

clean:
	rm -rf .venv .venv-* build dist .mypy_cache .ruff_cache .pytest_cache .hypothesis .import_linter_cache
