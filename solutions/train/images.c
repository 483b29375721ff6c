// Name a motif wherever it stands in the picture.   Lesson: handouts/06-vision.md#images
// Check your work:  gradschool check train/images
//
// A batch has x, 32 × 28 × 28 × 3, from 0 to 1, and y, 32 × 10, one-hot. Name 72% of the held-out
// pictures. The first steps are then run again on your CUDA kernels.
#include <gradschool/task.h>

#include <math.h>

// predict needs the parameters that train makes, so keep them in static variables here.
// BEGIN SOLUTION
enum { CHANNELS = 3, FIRST = 8, SECOND = 16, CLASSES = 10, EPOCHS = 4 };

static Tensor *w1, *b1, *w2, *b2, *w3, *b3;

static Tensor *weights(Model *model, const char *name, int inputs, int outputs, Random *random)
{
    return gs_parameter_uniform(model, name, GS_SHAPE(inputs, outputs), sqrtf(3.0F / inputs),
                                random);
}

// Each block halves the picture's sides: 28, 14, 7.
static Model *make_model(Backend *backend, Random *random)
{
    Model *model = gs_model_new(backend);
    w1 = weights(model, "w1", 3 * 3 * CHANNELS, FIRST, random);
    b1 = gs_parameter(model, "b1", GS_SHAPE(FIRST), NULL);
    w2 = weights(model, "w2", 3 * 3 * FIRST, SECOND, random);
    b2 = gs_parameter(model, "b2", GS_SHAPE(SECOND), NULL);
    w3 = weights(model, "w3", 7 * 7 * SECOND, CLASSES, random);
    b3 = gs_parameter(model, "b3", GS_SHAPE(CLASSES), NULL);
    return model;
}
// END SOLUTION

// The network's logits for a batch: one row for each picture, and one column for each class.
Tensor *predict(Tape *tape, Tensor *x)
{
    // BEGIN SOLUTION
    Convolution block = {GS_SLIDING(3, 1, 1), .relu = true, .pool = GS_SLIDING(2, 2, 0)};
    Tensor *features = gs_convolution(tape, gs_convolution(tape, x, w1, b1, block), w2, b2, block);
    return gs_dense(tape, gs_flatten(tape, features), w3, b3, false);
    // END SOLUTION: return NULL;
}

// Makes the model, trains it on the loader's batches, and returns it.
Model *train(Backend *backend, Loader *loader, Random *random)
{
    // BEGIN SOLUTION
    Model *model = make_model(backend, random);
    Optimizer *optimizer = gs_adam(model, (AdamOptions){.rate = 0.005F});
    Tape *tape = gs_tape_new(model);
    bool ok = true;
    for (int epoch = 0; ok && epoch < EPOCHS; epoch++) {
        gs_set_rate(optimizer, 0.005F * (EPOCHS - epoch) / EPOCHS);
        gs_loader_start(loader, epoch);
        for (Batch batch; ok && gs_loader_next(loader, tape, &batch);)
            ok = gs_backward(tape, gs_softmax_loss(tape, predict(tape, batch.x), batch.y)) &&
                 gs_step(optimizer);
    }
    gs_tape_free(tape);
    gs_optimizer_free(optimizer);
    return ok ? model : NULL;
    // END SOLUTION: return NULL;
}
