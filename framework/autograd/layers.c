// Whole layers. Each is a few ops in a row, or one fused op where the op set has that.
#include "tape.h"
#include "window.h"

static bool back_through_layer(Backend *backend, float *const *shares, const float *dy,
                               const Tensor *y)
{
    return GS_CALL(backend, fused_backward, shares[0], shares[1], shares[2], dy, y->data,
                   y->inputs[0]->data, y->inputs[1]->data, y->settings);
}

// Shapes that do not fit are left for the single ops to refuse. A layer with a constant for its
// weights or bias is left to them too, since they compute no gradient that is not needed.
static bool can_fuse(const Tape *tape, const Tensor *w, const Tensor *bias, int inputs)
{
    return tape && tape->backend->has_fused && w->needs_gradient && bias->needs_gradient &&
           w->shape.rank == 2 && rows_of(w) == inputs && rows_of(bias) == 1 &&
           cols_of(bias) == cols_of(w);
}

static Tensor *run_fused(Tensor *y, Tensor *bias, FusedLayer layer)
{
    if (!y || !gs_tape_add_input(y, bias) || !GS_CALL(y->tape->backend, fused_plan, &layer))
        return NULL;
    layer.scratch = gs_arena_take(&y->tape->values, layer.scratch_bytes);
    if (!layer.scratch || !gs_tape_keep(y, &layer, sizeof layer))
        return NULL;
    return computed(y, GS_CALL(y->tape->backend, fused_forward, y->data, y->inputs[0]->data,
                               y->inputs[1]->data, bias->data, &layer));
}

static Tensor *dense_by_steps(Tape *tape, Tensor *x, Tensor *w, Tensor *bias, bool relu)
{
    Tensor *y = gs_add_bias(tape, gs_linear(tape, x, w), bias);
    return relu ? gs_relu(tape, y) : y;
}

Tensor *gs_dense(Tape *tape, Tensor *x, Tensor *w, Tensor *bias, bool relu)
{
    static const Op op = {"dense", .backward_together = back_through_layer};
    if (!GS_GIVEN(x) || !GS_GIVEN(w) || !GS_GIVEN(bias))
        return NULL;
    if (x->shape.rank == 0 || !can_fuse(tape, w, bias, cols_of(x)))
        return dense_by_steps(tape, x, w, bias, relu);
    FusedLayer layer = {.outputs = cols_of(w), .relu = relu};
    gs_window_over(&layer.window, GS_SHAPE(rows_of(x), 1, 1, cols_of(x)), GS_SLIDING(1, 1, 0),
                   op.name);
    Shape shape = x->shape;
    shape.sides[shape.rank - 1] = layer.outputs;
    return run_fused(gs_tape_record(tape, &op, shape, x, w), bias, layer);
}

// Works out the layer's windows, and checks that whatever it holds on the way fits in a tensor.
static bool lay_out(FusedLayer *layer, Shape x, Shape w, Convolution convolution, const char *what)
{
    if (!gs_window_over(&layer->window, x, convolution.window, what))
        return false;
    int length = window_length(layer->window);
    if (w.rank != 2 || w.sides[0] != length)
        return gs_fail("%s: the shapes %s and %s do not fit: w must be a matrix with a row for "
                       "each of a window's %d values",
                       what, gs_shape_text(x).text, gs_shape_text(w).text, length);
    layer->outputs = w.sides[1];
    layer->relu = convolution.relu;
    layer->pools = convolution.pool.height || convolution.pool.width;
    Shape convolved = shape_after(layer->window, layer->outputs);
    return gs_shape_size(shape_after(layer->window, length), what) &&
           gs_shape_size(convolved, what) &&
           (!layer->pools || gs_pool_over(&layer->pool, convolved, convolution.pool, what));
}

Tensor *gs_convolution(Tape *tape, Tensor *x, Tensor *w, Tensor *bias, Convolution convolution)
{
    static const Op op = {"convolution", .backward_together = back_through_layer};
    FusedLayer layer = {0};
    if (!GS_GIVEN(x) || !GS_GIVEN(w) || !GS_GIVEN(bias) ||
        !lay_out(&layer, x->shape, w->shape, convolution, op.name))
        return NULL;
    if (can_fuse(tape, w, bias, rows_of(w))) {
        Shape shape = shape_after(layer.pools ? layer.pool : layer.window, layer.outputs);
        return run_fused(gs_tape_record(tape, &op, shape, x, w), bias, layer);
    }
    Tensor *y = dense_by_steps(tape, gs_im2col(tape, x, convolution.window), w, bias, layer.relu);
    return layer.pools ? gs_max_pool(tape, y, convolution.pool) : y;
}
