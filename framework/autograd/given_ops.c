// The ops that are given: they run on the device's own kernels, whatever the op set.
#include "tape.h"

#include "kernels/softmax.h"

Tensor *gs_log_softmax(Tape *tape, Tensor *logits)
{
    static const Op op = {"log_softmax", .backward = NULL};
    Tensor *y = logits ? gs_tape_record(tape, &op, logits->shape, logits, NULL) : NULL;
    float *scratch =
        y ? gs_arena_take(&tape->values, sizeof(float) * SOFTMAX_SCRATCH * rows_of(y)) : NULL;
    if (!scratch)
        return NULL;
    log_softmax_on(gs_kernels(y->model->device), y->data, logits->data, scratch, rows_of(y),
                   cols_of(y));
    return gs_device_ok(y->model->device, op.name) ? y : NULL;
}

Tensor *gs_argmax(Tape *tape, Tensor *x)
{
    static const Op op = {"argmax", .backward = NULL};
    if (!x)
        return NULL;
    Shape shape = x->shape;
    if (shape.rank > 0)
        shape.sides[--shape.rank] = 0;
    Tensor *y = gs_tape_record(tape, &op, shape, x, NULL);
    if (!y)
        return NULL;
    gs_kernels(y->model->device)->argmax(y->data, x->data, rows_of(x), cols_of(x));
    return gs_device_ok(y->model->device, op.name) ? y : NULL;
}

static bool back_through_flatten(Backend *backend, float *dx, const float *dy, const Tensor *y,
                                 int slot)
{
    gs_kernels(backend->device)->copy(dx, dy, sizeof(float) * y->inputs[slot]->size);
    return gs_device_ok(backend->device, y->op->name);
}

Tensor *gs_flatten(Tape *tape, Tensor *x)
{
    static const Op op = {"flatten", .backward = back_through_flatten};
    if (!GS_GIVEN(x) || (x->shape.rank == 2 && !x->name))
        return x;
    int rows = x->shape.rank ? x->shape.sides[0] : 1;
    Tensor *y = gs_tape_record(tape, &op, GS_SHAPE(rows, x->size / rows), x, NULL);
    if (!y)
        return NULL;
    // The values lie in the same order, so they are shared, unless they are a parameter's: those
    // move when the model grows.
    if (x->name)
        gs_kernels(y->model->device)->copy(y->data, x->data, sizeof(float) * x->size);
    else
        y->data = x->data;
    return y;
}
