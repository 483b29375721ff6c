# `make test-clang` builds with clang and runs the suites, with exercises compiled by clang too.
# `make test-arm` does so for aarch64, under qemu, with the suites of ARM_SUITES.
.PHONY: test-clang test-arm

# clang's OpenMP runtime needs shared memory to start, which a confined submission may not have.
CLANG_SUITES ?= $(filter-out kit faults,$(SUITES))

test-clang:
	$(INSTALL_PACKAGES) build data test machines
	mkdir -p $(BUILD)/clang/compilers
	ln -sf $$(command -v clang) $(BUILD)/clang/compilers/cc
	ln -sf $$(command -v clang++) $(BUILD)/clang/compilers/c++
	PATH="$(abspath $(BUILD))/clang/compilers:$$PATH" \
	    $(MAKE) suites BUILD=$(BUILD)/clang CC=clang NVCC= SUITES='$(CLANG_SUITES)'

ARM_ROOT := $(BUILD)/arm-root
# qemu has no seccomp for grading and no ptrace for gdb, and takes hours over Fashion-MNIST. It also
# ignores a limit on the stack and has no true speed, so only part of the checker's proof is run.
ARM_PROOF := 'cpu/linear.*' 'cpu/relu.*' 'cuda/relu.*'
ARM_SUITES ?= autograd sim check tuned training
ARM_FILTER ?= !(fashion*|*/the_gdb_*|*/a_share_of_the_proof*)

test-arm:
	$(INSTALL_PACKAGES) build data test machines
	$(MAKE) $(ARM_ROOT)/ready
	tests/machines/on-arm $(ARM_ROOT) $(MAKE) suites BUILD=$(BUILD)/arm NVCC= \
	    SUITE_SECONDS=14400 SUITES='$(ARM_SUITES)' ARGS="--filter '$(ARM_FILTER)' $(ARGS)"
	GRADSCHOOL_CACHE=$(abspath $(BUILD))/arm/cache \
	    tests/machines/on-arm $(ARM_ROOT) $(BUILD)/arm/tests/prove $(ARM_PROOF)

$(ARM_ROOT)/ready: packages.txt tests/machines/arm-root
	tests/machines/arm-root $(@D)
	touch $@
