UNSANITIZED_SUITES += tasks

# The scores of the train/ solutions, and of dense and convolutional networks on train/images, on
# many seeds. ARGS may pick some: ARGS="--filter 'margins/images*'".
TRAIN_SEEDS ?= 100

.PHONY: train-seeds
train-seeds: products $(BUILD)/tests/tasks
	$(TEST_ENVIRONMENT) TRAIN_SEEDS=$(TRAIN_SEEDS) $(BUILD)/tests/tasks \
	    $(or $(ARGS),--filter 'margins/*')
