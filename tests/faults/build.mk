# It limits memory, and a sanitizer reserves terabytes.
UNSANITIZED_SUITES += faults

$(BUILD)/tests/faults: $(call objects,tests/kit/kit.c)
