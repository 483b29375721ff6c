#include "optimizer.h"

#include <math.h>
#include <stdlib.h>

enum { SGD_VECTORS = 1, ADAM_VECTORS = 2 };

static bool within(const char *name, float value, float limit)
{
    if (value >= 0 && value < limit)
        return true;
    return gs_fail("the optimiser's %s is %g; it must be at least 0 and %s", name, value,
                   isinf(limit) ? "finite" : "below 1");
}

static bool is_sensible(Step step)
{
    return within("rate", step.rate, INFINITY) && within("momentum", step.momentum, 1) &&
           within("beta1", step.beta1, 1) && within("beta2", step.beta2, 1) &&
           within("epsilon", step.epsilon, INFINITY) &&
           within("weight decay", step.weight_decay, INFINITY);
}

static Optimizer *new_optimizer(Model *model, Step step, int vectors)
{
    if (!model || !is_sensible(step))
        return NULL;
    Optimizer *optimizer = model->size ? malloc(sizeof *optimizer) : NULL;
    if (!optimizer) {
        gs_fail(model->size ? "out of memory" : "add the model's parameters before its optimiser");
        return NULL;
    }
    Device *device = model->device;
    size_t bytes = sizeof(float) * vectors * model->size;
    *optimizer = (Optimizer){model, device, .vectors = vectors, .size = model->size};
    optimizer->state = gs_allocate(device, bytes);
    optimizer->step = optimizer->state ? gs_allocate(device, sizeof step) : NULL;
    if (optimizer->step) {
        gs_kernels(device)->zero(optimizer->state, bytes);
        if (gs_upload(device, optimizer->step, &step, sizeof step))
            return optimizer;
    }
    gs_optimizer_free(optimizer);
    return NULL;
}

Optimizer *gs_sgd(Model *model, SgdOptions options)
{
    Step step = {
        .rate = options.rate, .momentum = options.momentum, .weight_decay = options.weight_decay};
    return new_optimizer(model, step, SGD_VECTORS);
}

Optimizer *gs_adam(Model *model, AdamOptions options)
{
    Step step = {
        .rate = options.rate,
        .beta1 = options.beta1 != 0 ? options.beta1 : 0.9F,
        .beta2 = options.beta2 != 0 ? options.beta2 : 0.999F,
        .epsilon = options.epsilon != 0 ? options.epsilon : 1e-8F,
        .weight_decay = options.weight_decay,
    };
    return new_optimizer(model, step, ADAM_VECTORS);
}

void gs_optimizer_free(Optimizer *optimizer)
{
    if (!optimizer)
        return;
    gs_release(optimizer->device, optimizer->state);
    gs_release(optimizer->device, optimizer->step);
    free(optimizer);
}

static bool update(const Optimizer *optimizer, Model *model)
{
    float *state = optimizer->state;
    int n = model->size;
    if (optimizer->vectors == SGD_VECTORS)
        return GS_CALL(model->backend, sgd_update, model->values, state, model->gradients,
                       optimizer->step, n);
    return GS_CALL(model->backend, adam_update, model->values, state, state + n, model->gradients,
                   optimizer->step, n);
}

bool gs_step(Optimizer *optimizer)
{
    if (!GS_GIVEN(optimizer))
        return false;
    Model *model = optimizer->model;
    if (optimizer->size != model->size)
        return gs_fail("step: a parameter was added after the optimiser was made");
    if (model->gradient_state == GRADIENTS_FAILED)
        return false; // The message of that failure stands.
    if (model->gradient_state == GRADIENTS_USED)
        return gs_fail("step: there are no new gradients; call gs_backward first");
    model->gradient_state = GRADIENTS_USED;
    model->version++;
    GS_NOTIFY(stepping, optimizer);
    gs_kernels(model->device)->advance_step(optimizer->step);
    bool updated = update(optimizer, model);
    GS_NOTIFY(stepped, optimizer);
    return updated && gs_watch(model, model->values, model->size, gs_last_called());
}

bool gs_set_rate(Optimizer *optimizer, float rate)
{
    return optimizer && within("rate", rate, INFINITY) &&
           gs_upload(optimizer->device, &optimizer->step->rate, &rate, sizeof rate);
}
