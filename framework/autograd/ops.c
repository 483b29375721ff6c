// The ops. Each is a backward function and a forward one, which check shapes and leave the
// arithmetic to the op set.
#include "tape.h"

static Tensor *mismatch(const Op *op, const Tensor *a, const Tensor *b, const char *rule)
{
    gs_fail("%s: the shapes %s and %s do not fit: %s", op->name, gs_shape_text(a->shape).text,
            gs_shape_text(b->shape).text, rule);
    return NULL;
}

// Records an op whose two inputs must have one shape.
static Tensor *record_pair(Tape *tape, const Op *op, Shape shape, Tensor *a, Tensor *b)
{
    if (!gs_same_shape(a->shape, b->shape))
        return mismatch(op, a, b, "they must be the same");
    return gs_tape_record(tape, op, shape, a, b);
}

static bool back_through_add(Backend *backend, float *dx, const float *dy, const Tensor *y,
                             int slot)
{
    return GS_CALL(backend, add_backward, dx, dy, y->inputs[slot]->size);
}

Tensor *gs_add(Tape *tape, Tensor *a, Tensor *b)
{
    static const Op op = {"add", .backward = back_through_add};
    if (!GS_GIVEN(a) || !GS_GIVEN(b))
        return NULL;
    Tensor *y = record_pair(tape, &op, gs_shape(a), a, b);
    if (!y)
        return NULL;
    return computed(y, GS_CALL(tape->backend, add_forward, y->data, a->data, b->data, y->size));
}

static bool back_through_add_bias(Backend *backend, float *dx, const float *dy, const Tensor *y,
                                  int slot)
{
    if (slot == 0)
        return GS_CALL(backend, add_bias_backward_x, dx, dy, rows_of(y), cols_of(y));
    return GS_CALL(backend, add_bias_backward_bias, dx, dy, rows_of(y), cols_of(y));
}

Tensor *gs_add_bias(Tape *tape, Tensor *x, Tensor *bias)
{
    static const Op op = {"add_bias", .backward = back_through_add_bias};
    if (!GS_GIVEN(x) || !GS_GIVEN(bias))
        return NULL;
    if (rows_of(bias) != 1 || cols_of(bias) != cols_of(x))
        return mismatch(&op, x, bias, "the bias must be one row, with as many columns as x");
    Tensor *y = gs_tape_record(tape, &op, x->shape, x, bias);
    if (!y)
        return NULL;
    return computed(y, GS_CALL(tape->backend, add_bias_forward, y->data, x->data, bias->data,
                               rows_of(x), cols_of(x)));
}

static bool back_through_linear(Backend *backend, float *dx, const float *dy, const Tensor *y,
                                int slot)
{
    const Tensor *x = y->inputs[0], *w = y->inputs[1];
    if (slot == 0)
        return GS_CALL(backend, linear_backward_x, shaped_like(x, dx), shaped_like(y, dy),
                       matrix_of(w));
    return GS_CALL(backend, linear_backward_w, shaped_like(w, dx), shaped_like(y, dy),
                   matrix_of(x));
}

Tensor *gs_linear(Tape *tape, Tensor *x, Tensor *w)
{
    static const Op op = {"linear", .backward = back_through_linear};
    if (!GS_GIVEN(x) || !GS_GIVEN(w))
        return NULL;
    if (x->shape.rank == 0 || w->shape.rank != 2 || rows_of(w) != cols_of(x))
        return mismatch(&op, x, w, "w must be a matrix with a row for each column of x");
    Shape shape = x->shape;
    shape.sides[shape.rank - 1] = cols_of(w);
    Tensor *y = gs_tape_record(tape, &op, shape, x, w);
    if (!y)
        return NULL;
    return computed(
        y, GS_CALL(tape->backend, linear_forward, matrix_of(y), matrix_of(x), matrix_of(w)));
}

static bool back_through_relu(Backend *backend, float *dx, const float *dy, const Tensor *y,
                              int slot)
{
    return GS_CALL(backend, relu_backward, dx, dy, y->inputs[slot]->data, y->size);
}

Tensor *gs_relu(Tape *tape, Tensor *x)
{
    static const Op op = {"relu", .backward = back_through_relu};
    Tensor *y = GS_GIVEN(x) ? gs_tape_record(tape, &op, x->shape, x, NULL) : NULL;
    if (!y)
        return NULL;
    return computed(y, GS_CALL(tape->backend, relu_forward, y->data, x->data, y->size));
}

static bool back_through_square_loss(Backend *backend, float *dx, const float *dloss,
                                     const Tensor *loss, int slot)
{
    const Tensor *a = loss->inputs[0], *b = loss->inputs[1];
    if (slot == 0)
        return GS_CALL(backend, square_loss_backward_a, dx, dloss, a->data, b->data, a->size);
    return GS_CALL(backend, square_loss_backward_b, dx, dloss, a->data, b->data, a->size);
}

Tensor *gs_square_loss(Tape *tape, Tensor *a, Tensor *b)
{
    static const Op op = {"square_loss", .backward = back_through_square_loss};
    if (!GS_GIVEN(a) || !GS_GIVEN(b))
        return NULL;
    Tensor *loss = record_pair(tape, &op, (Shape){0}, a, b);
    if (!loss)
        return NULL;
    return computed(
        loss, GS_CALL(tape->backend, square_loss_forward, loss->data, a->data, b->data, a->size));
}

static bool back_through_softmax_loss(Backend *backend, float *dx, const float *dloss,
                                      const Tensor *loss, int slot)
{
    const Tensor *logits = loss->inputs[0], *labels = loss->inputs[1];
    int rows = rows_of(logits), cols = cols_of(logits);
    if (slot == 0)
        return GS_CALL(backend, softmax_loss_backward_logits, dx, dloss, logits->data, labels->data,
                       rows, cols);
    return GS_CALL(backend, softmax_loss_backward_labels, dx, dloss, logits->data, rows, cols);
}

Tensor *gs_softmax_loss(Tape *tape, Tensor *logits, Tensor *labels)
{
    static const Op op = {"softmax_loss", .backward = back_through_softmax_loss};
    if (!GS_GIVEN(logits) || !GS_GIVEN(labels))
        return NULL;
    Tensor *loss = record_pair(tape, &op, (Shape){0}, logits, labels);
    if (!loss)
        return NULL;
    return computed(loss, GS_CALL(tape->backend, softmax_loss_forward, loss->data, logits->data,
                                  labels->data, rows_of(logits), cols_of(logits)));
}
