// One hidden layer on centred pixels, with Adam and weight decay. It must miss the goal.
#include "common.h"

Tensor *predict(Tape *tape, Tensor *x)
{
    x = gs_flatten(tape, minus(tape, x, MEAN_PIXEL));
    return gs_dense(tape, gs_dense(tape, x, w[0], b[0], true), w[1], b[1], false);
}

Model *train(Backend *backend, Loader *loader, Random *random)
{
    Model *model = gs_model_new(backend);
    add_layer(model, 28 * 28 * 3, 128, random);
    add_layer(model, 128, 10, random);
    fit(model, gs_adam(model, (AdamOptions){.weight_decay = 0.01F}), loader, 0.002F, 6);
    return model;
}
