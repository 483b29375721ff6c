// The log-softmax of each row, on any device. It is put together from the general kernels, since a
// kernel of its own would give away most of the softmax_loss exercises.
#ifndef KERNELS_SOFTMAX_H
#define KERNELS_SOFTMAX_H

#include "inference.h"

enum { SOFTMAX_SCRATCH = 2 }; // floats for each row

// `y` must not be `x`.
static inline void log_softmax_on(const Kernels *kernels, float *y, const float *x, float *scratch,
                                  int rows, int cols)
{
    const InferenceKernels *run = kernels->inference;
    float *shifts = scratch, *totals = scratch + rows;
    const Map less_one_a_row = {MAP_SUBTRACT, 2, {rows, cols}, {cols, 1}, {cols, 1}, {1, 0}};
    const Map exponentials = {MAP_EXP, 1, {rows * cols}, {1}, {1}, {1}};
    const Map logarithms = {MAP_LOG, 1, {rows}, {1}, {1}, {1}};
    run->reduce(shifts, x, MAP_MAX, rows, cols);
    run->map(y, x, shifts, &less_one_a_row);
    run->map(y, y, y, &exponentials);
    run->reduce(totals, y, MAP_ADD, rows, cols);
    run->map(totals, totals, totals, &logarithms);
    run->map(y, x, shifts, &less_one_a_row);
    run->map(y, y, totals, &less_one_a_row);
}

#endif
