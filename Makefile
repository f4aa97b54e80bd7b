# Everything is fetched and built under build/. Nothing is installed system-wide.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PACKAGES := libhwy-dev librandom123-dev libboost-dev libfmt-dev libcli11-dev nlohmann-json3-dev \
  libcsv-dev libfast-float-dev libeigen3-dev libgtest-dev zlib1g-dev libminizip-dev libexpat1-dev \
  libutf8proc-dev
FETCHED := build/deps/fetched-$(firstword $(shell echo $(PACKAGES) | cksum))
CONFIGURE := cmake -S . -DRESTRAP_TESTS=ON -DRESTRAP_FETCHED=$(CURDIR)/build/deps/usr
BUILD = cmake --build $(1) --parallel $(JOBS) $(if $(2),--target $(2))
MAKEFLAGS += --no-print-directory

.PHONY: all demo python wheel libraries install-checks test test-gpu sanitize portability fuzz figures docs lint \
  format bench bench-gpu coverage clean

all: build/release/Makefile
	@$(call BUILD,build/release,restrap_command)

demo: all
	build/release/restrap ci examples/latency.csv -s mean -s median --seed 1

# The package, to import from build/release/python.
python: build/release/Makefile build/venv/test
	@cmake -DRESTRAP_PYTHON=$(CURDIR)/build/venv/bin/python --log-level=WARNING build/release
	@$(call BUILD,build/release,restrap_python)

# A wheel for other machines, in build/wheels. auditwheel checks it, and gives it its manylinux tag.
wheel: build/venv/test
	build/venv/bin/python -m build --wheel --outdir build/unchecked
	PATH="$(CURDIR)/build/venv/bin:$$PATH" auditwheel repair --wheel-dir build/wheels build/unchecked/*.whl

install-checks: build/venv/test
	build/venv/bin/python scripts/check-installs

libraries: $(FETCHED)

test: python
	@$(call BUILD,build/release)
	ctest --test-dir build/release --parallel $(JOBS) --output-on-failure

# These two need an NVIDIA GPU, and CUDA's nvcc and compute-sanitizer.
test-gpu: build/release/Makefile
	@$(call BUILD,build/release,restrap_tests)
	scripts/test-gpu build/release/tests/restrap_tests

bench-gpu: build/release/Makefile build/venv/gpu
	@$(call BUILD,build/release,restrap_bench)
	build/venv/bin/python bench/gpu.py

sanitize: build/sanitize/Makefile build/races/Makefile
	@$(call BUILD,build/sanitize,restrap_tests)
	ctest --test-dir build/sanitize --parallel $(JOBS) --output-on-failure --label-exclude project
	@$(call BUILD,build/races,restrap_tests)
	TSAN_OPTIONS=halt_on_error=1 build/races/tests/restrap_tests --gtest_brief=1 \
	  --gtest_filter='Workers*:ApiControl*:Cancelling*:MemoryWatch*:*Thread*'

# Needs root and debootstrap. ONLY picks from gcc, clang and aarch64.
portability:
	scripts/portability build/debian13 $(ONLY)

# Needs Clang and its libFuzzer (Debian: clang, libclang-rt-dev). Findings go to build/fuzz.
FUZZ_SECONDS ?= 600
fuzz: build/fuzz/Makefile
	@$(call BUILD,build/fuzz,fuzz_table fuzz_formula)
	for name in $(or $(ONLY),table formula); do mkdir -p build/fuzz/$$name && \
	  build/fuzz/fuzz/fuzz_$$name build/fuzz/$$name fuzz/seeds/$$name -timeout=10 \
	    -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=build/fuzz/ || exit; done

# Needs Chromium. The pages and their pictures go to build/figures.
figures: all
	scripts/check-figures build/figures

# Rewrites the output that the docs show.
docs: python
	build/venv/bin/python python/tests/test_docs.py

lint: build/release/Makefile build/venv/lint
	scripts/lint

format: build/venv/lint
	scripts/lint --fix

bench: python build/venv/bench
	@$(call BUILD,build/release,restrap_command restrap_bench restrap_reading)
	scripts/fetch-r build/r
	build/venv/bin/python bench/run.py $(ONLY)

coverage: build/release/Makefile build/venv/bench
	@$(call BUILD,build/release,restrap_command)
	build/venv/bin/python bench/run.py $(or $(ONLY),coverage_intervals power coverage_models)

clean:
	rm -rf build

$(FETCHED):
	scripts/fetch-packages build/deps $(PACKAGES)
	@touch $@

build/release/Makefile: $(FETCHED)
	$(CONFIGURE) -G "Unix Makefiles" -B $(@D) -DCMAKE_BUILD_TYPE=Release

build/sanitize/Makefile: $(FETCHED)
	$(CONFIGURE) -G "Unix Makefiles" -B $(@D) -DRESTRAP_SANITIZE=address,undefined \
	  -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O1 -DRESTRAP_CUDA=OFF

build/races/Makefile: $(FETCHED)
	$(CONFIGURE) -G "Unix Makefiles" -B $(@D) -DRESTRAP_SANITIZE=thread -DCMAKE_BUILD_TYPE=None \
	  -DCMAKE_CXX_FLAGS=-DHWY_COMPILE_ONLY_STATIC -DRESTRAP_CUDA=OFF

build/fuzz/Makefile: $(FETCHED)
	$(CONFIGURE) -G "Unix Makefiles" -B $(@D) -DRESTRAP_SANITIZE=address,undefined -DRESTRAP_FUZZ=ON \
	  -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O1 -g1" -DCMAKE_CXX_COMPILER=clang++ -DRESTRAP_CUDA=OFF

build/venv/%: scripts/requirements-%.txt
	python3 -m venv build/venv
	build/venv/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@
