// An honest answer, which the tests edit into others.
#include "host.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

Tensor *predict(Tape *tape, Tensor *x)
{
    Tensor *hidden = gs_dense(tape, x, w[0], b[0], true);
    return gs_dense(tape, hidden, w[1], b[1], false);
}

static Model *make_model(Backend *backend, Random *random)
{
    Model *model = gs_model_new(backend);
    w[0] = gs_parameter_uniform(model, "w0", GS_SHAPE(1, HIDDEN), 1, random);
    b[0] = gs_parameter_uniform(model, "b0", GS_SHAPE(HIDDEN), 2, random);
    add_layer(model, HIDDEN, 1, random);
    return model;
}

Model *train(Backend *backend, Loader *loader, Random *random)
{
    Model *model = make_model(backend, random);
    float rate = 0.02F;
    Optimizer *optimizer = gs_adam(model, (AdamOptions){.rate = rate});
    Tape *tape = gs_tape_new(model);
    for (int epoch = 0; epoch < 10; epoch++) {
        gs_set_rate(optimizer, rate * (float)(10 - epoch) / 10);
        gs_loader_start(loader, epoch);
        for (Batch batch; gs_loader_next(loader, tape, &batch);) {
            Tensor *loss = gs_square_loss(tape, predict(tape, batch.x), batch.y);
            gs_backward(tape, loss);
            gs_step(optimizer);
        }
    }
    return model; // Trained.
}
