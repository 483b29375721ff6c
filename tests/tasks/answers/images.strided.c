// One strided convolution and a global average, with SGD: unlike the solution in each choice.
#include "common.h"

Tensor *predict(Tape *tape, Tensor *x)
{
    x = gs_convolution(tape, x, w[0], b[0], (Convolution){GS_SLIDING(5, 2, 2), .relu = true});
    return gs_dense(tape, gs_global_average(tape, x), w[1], b[1], false);
}

Model *train(Backend *backend, Loader *loader, Random *random)
{
    Model *model = gs_model_new(backend);
    add_layer(model, 5 * 5 * 3, 24, random);
    add_layer(model, 24, 10, random);
    fit(model, gs_sgd(model, (SgdOptions){.momentum = 0.9F}), loader, 0.3F, 5);
    return model;
}
