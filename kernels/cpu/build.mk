LIBRARY_SOURCES += $(wildcard kernels/cpu/*.c)

# gemm.c loads the vendors' libraries when it first needs them, by the names that they have on this
# machine. Each is looked for again once its file has gone, as after an upgrade of the system.
library_note = $(BUILD)/objects/lib$(1).path
library_path = $(shell cat $(call library_note,$(1)) 2>/dev/null)
GEMM_OBJECTS := $(call objects,kernels/cpu/gemm.c runtime/kernels/cpu/gemm.c)

$(GEMM_OBJECTS): $(call library_note,dnnl) $(call library_note,openblas)
$(GEMM_OBJECTS) tidy/kernels/cpu/gemm.c: C_DIALECT += \
    -DONEDNN_PATH='"$(call library_path,dnnl)"' -DOPENBLAS_PATH='"$(call library_path,openblas)"'

.PHONY: library-is-missing
$(call library_note,%): $$(if $$(wildcard $$(call library_path,$$*)),,library-is-missing)
	mkdir -p $(@D)
	path=$$(framework/tools/find-library $* $(CC) $(LDFLAGS)); \
	    echo "$$path" | cmp -s - $@ || echo "$$path" >$@
