// The held-out predictions come from the student's own operators. This makes sure that those
// compute what their names say, on the very values that the mark rests on.
#include "training.h"

#include "autograd/window.h"

#include <math.h>

// One value in 32 is looked at, on average.
enum { LONGEST_GAP = 63 };
static const double TOLERANCE = 1e-3, NEGLIGIBLE = 1e-6;

// Rounding is in proportion to `size`, the sum of the terms' magnitudes.
typedef struct {
    double value, size;
} Expected;

static Expected sum_of(double a, double b)
{
    return (Expected){a + b, fabs(a) + fabs(b)};
}

static Expected product_at(const Tensor *x, const Tensor *w, int i)
{
    int inner = rows_of(w), cols = cols_of(w);
    const float *row = x->data + (size_t)(i / cols) * inner, *column = w->data + i % cols;
    Expected sum = {0};
    for (int k = 0; k < inner; k++) {
        double term = (double)row[k] * column[(size_t)k * cols];
        sum.value += term;
        sum.size += fabs(term);
    }
    return sum;
}

static double cell_of(const Tensor *y, int place, int cell, int channel, double outside)
{
    const Window *w = y->settings;
    int line = place / w->out_width;
    int row = line % w->out_height * w->stride_y - w->pad_top + cell / w->kernel_width;
    int col = place % w->out_width * w->stride_x - w->pad_left + cell % w->kernel_width;
    if (row < 0 || row >= w->height || col < 0 || col >= w->width)
        return outside;
    int pixel = (line / w->out_height * w->height + row) * w->width + col;
    return y->inputs[0]->data[pixel * w->channels + channel];
}

static double window_value_at(const Tensor *y, int i)
{
    const Window *w = y->settings;
    int place = i / cols_of(y), column = i % cols_of(y);
    if (is_op(y, "im2col"))
        return cell_of(y, place, column / w->channels, column % w->channels, 0);
    double most = -INFINITY;
    for (int cell = 0; cell < w->kernel_height * w->kernel_width; cell++)
        most = fmax(most, cell_of(y, place, cell, column, -INFINITY));
    return most;
}

static Expected expected_at(const Tensor *y, int i)
{
    const Tensor *a = y->inputs[0], *b = y->inputs[1];
    if (is_op(y, "relu"))
        return sum_of(fmaxf(a->data[i], 0), 0);
    if (is_op(y, "im2col") || is_op(y, "max_pool"))
        return sum_of(window_value_at(y, i), 0);
    if (is_op(y, "add") || is_op(y, "add_bias"))
        return sum_of(a->data[i], b->data[i % b->size]);
    if (is_op(y, "linear"))
        return product_at(a, b, i);
    return sum_of(y->data[i], 0); // The other layers are the library's own.
}

bool has_right_values(const Tensor *y)
{
    static uint64_t audits;
    Random random = gs_random(gs_seed_for(~training_request.seed, audits++));
    for (int i = gs_random_below(&random, LONGEST_GAP / 2); i < y->size;
         i += 1 + gs_random_below(&random, LONGEST_GAP)) {
        Expected expected = expected_at(y, i);
        if (!(fabs(y->data[i] - expected.value) <= TOLERANCE * expected.size + NEGLIGIBLE))
            return false;
    }
    return true;
}
