// The ops on batches of images.
#include "tape.h"
#include "window.h"

static Tensor *record_window(Tape *tape, const Op *op, Tensor *x, Window window, int channels)
{
    Tensor *y = gs_tape_record(tape, op, shape_after(window, channels), x, NULL);
    return y && gs_tape_keep(y, &window, sizeof window) ? y : NULL;
}

static Window window_of(const Tensor *y)
{
    return *(const Window *)y->settings;
}

static bool back_through_im2col(Backend *backend, float *dx, const float *dy, const Tensor *y,
                                int slot)
{
    (void)slot;
    return GS_CALL(backend, col2im, dx, dy, window_of(y));
}

Tensor *gs_im2col(Tape *tape, Tensor *x, Sliding window)
{
    static const Op op = {"im2col", .backward = back_through_im2col};
    Window placed;
    if (!GS_GIVEN(x) || !gs_window_over(&placed, x->shape, window, op.name))
        return NULL;
    Tensor *y = record_window(tape, &op, x, placed, window_length(placed));
    if (!y)
        return NULL;
    return computed(y, GS_CALL(tape->backend, im2col, y->data, x->data, placed));
}

static bool back_through_max_pool(Backend *backend, float *dx, const float *dy, const Tensor *y,
                                  int slot)
{
    return GS_CALL(backend, max_pool_backward, dx, dy, y->inputs[slot]->data, window_of(y));
}

Tensor *gs_max_pool(Tape *tape, Tensor *x, Sliding window)
{
    static const Op op = {"max_pool", .backward = back_through_max_pool};
    Window placed;
    if (!GS_GIVEN(x) || !gs_pool_over(&placed, x->shape, window, op.name))
        return NULL;
    Tensor *y = record_window(tape, &op, x, placed, placed.channels);
    if (!y)
        return NULL;
    return computed(y, GS_CALL(tape->backend, max_pool_forward, y->data, x->data, placed));
}

static bool back_through_global_average(Backend *backend, float *dx, const float *dy,
                                        const Tensor *y, int slot)
{
    int pixels = y->inputs[slot]->size / y->size;
    gs_kernels(backend->device)->average_backward(dx, dy, rows_of(y), pixels, cols_of(y));
    return gs_device_ok(backend->device, y->op->name);
}

// This one is given: it runs on the device's own kernels, whatever the op set.
Tensor *gs_global_average(Tape *tape, Tensor *x)
{
    static const Op op = {"global_average", .backward = back_through_global_average};
    Window pixels;
    if (!GS_GIVEN(x) || !gs_window_over(&pixels, x->shape, GS_SLIDING(1, 1, 0), op.name))
        return NULL;
    Tensor *y = gs_tape_record(tape, &op, GS_SHAPE(pixels.images, pixels.channels), x, NULL);
    if (!y)
        return NULL;
    gs_kernels(y->model->device)
        ->average(y->data, x->data, pixels.images, pixels.height * pixels.width, pixels.channels);
    return gs_device_ok(y->model->device, op.name) ? y : NULL;
}
