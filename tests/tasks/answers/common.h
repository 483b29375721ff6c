// What the answers in this folder share: a stack of layers, and the usual loop.
#ifndef TESTS_TASKS_COMMON_H
#define TESTS_TASKS_COMMON_H

#include <gradschool/task.h>

#include <math.h>
#include <stdio.h>

enum { MAX_LAYERS = 4 };

static const float MEAN_PIXEL = 0.14F; // Of train/images.

static Tensor *w[MAX_LAYERS], *b[MAX_LAYERS];

static inline void add_layer(Model *model, int inputs, int outputs, Random *random)
{
    int i = gs_parameter_count(model) / 2;
    char name[16];
    (void)snprintf(name, sizeof name, "w%d", i);
    w[i] =
        gs_parameter_uniform(model, name, GS_SHAPE(inputs, outputs), sqrtf(3.0F / inputs), random);
    name[0] = 'b';
    b[i] = gs_parameter(model, name, GS_SHAPE(outputs), NULL);
}

static inline Tensor *loss_on(Loader *loader, Tape *tape, Batch batch)
{
    Tensor *y = predict(tape, batch.x);
    if (gs_loader_info(loader).has_classes)
        return gs_softmax_loss(tape, y, batch.y);
    return gs_square_loss(tape, y, batch.y);
}

// The rate falls from `rate` towards zero. Returns the last epoch's mean loss, or NaN.
static inline float fit(Model *model, Optimizer *optimizer, Loader *loader, float rate, int epochs)
{
    Tape *tape = gs_tape_new(model);
    float sum = 0;
    for (int epoch = 0; epoch < epochs; epoch++) {
        gs_set_rate(optimizer, rate * (epochs - epoch) / epochs);
        gs_loader_start(loader, epoch);
        sum = 0;
        for (Batch batch; gs_loader_next(loader, tape, &batch);) {
            Tensor *loss = loss_on(loader, tape, batch);
            sum += gs_item(loss);
            if (!gs_backward(tape, loss) || !gs_step(optimizer))
                return NAN;
        }
    }
    gs_tape_free(tape);
    gs_optimizer_free(optimizer);
    return sum / gs_loader_info(loader).batches;
}

static inline Tensor *minus(Tape *tape, Tensor *x, float number)
{
    float row[] = {-number, -number, -number};
    return gs_add_bias(tape, x, gs_constant(tape, GS_SHAPE(3), row));
}

#endif
