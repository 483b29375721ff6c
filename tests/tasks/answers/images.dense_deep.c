// Two hidden layers. It must miss the goal.
#include "common.h"

Tensor *predict(Tape *tape, Tensor *x)
{
    x = gs_flatten(tape, minus(tape, x, MEAN_PIXEL));
    for (int i = 0; i < 3; i++)
        x = gs_dense(tape, x, w[i], b[i], i < 2);
    return x;
}

Model *train(Backend *backend, Loader *loader, Random *random)
{
    Model *model = gs_model_new(backend);
    add_layer(model, 28 * 28 * 3, 128, random);
    add_layer(model, 128, 64, random);
    add_layer(model, 64, 10, random);
    fit(model, gs_adam(model, (AdamOptions){.weight_decay = 0.001F}), loader, 0.002F, 6);
    return model;
}
