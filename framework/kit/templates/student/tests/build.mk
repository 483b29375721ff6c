# make check    install what is missing, build, and check every exercise
# make test     the same checks as Criterion tests; ARGS='--filter ...' goes to Criterion
# make update   take the next release, from where FROM=URL says or said before
.PHONY: check test update

# Only train/fashion needs the data set, and it says so itself.
check:
	$(INSTALL_PACKAGES) build
	$(INSTALL_PACKAGES) data || true
	$(MAKE) products
	$(BUILD)/gradschool check

test:
	$(INSTALL_PACKAGES) build libcriterion-dev
	$(MAKE) products $(BUILD)/tests/exercises
	$(BUILD)/tests/exercises $(ARGS)

$(BUILD)/tests/exercises: $(call objects,tests/test_exercises.c) $(LIBRARY)
	$(announce)
	$(LINK) $^ $(shell pkg-config --libs criterion) $(LDLIBS) -o $@

update:
	framework/tools/update "$$FROM"
	$(MAKE)
