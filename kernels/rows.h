// The arithmetic of the given kernels, written once for the CPU and for CUDA.
#ifndef KERNELS_ROWS_H
#define KERNELS_ROWS_H

#include "device.h"
#include "shuffle.h"

// The first place of the largest value.
static inline GS_HOST_DEVICE int argmax_of(const float *x, int n)
{
    int best = 0;
    for (int i = 1; i < n; i++)
        if (x[i] > x[best])
            best = i;
    return best;
}

// How many scores come before the true class's: larger ones, and equal ones that stand earlier.
// NaN counts against it.
static inline GS_HOST_DEVICE int rank_of_truth(const float *scores, const float *labels, int n)
{
    int truth = argmax_of(labels, n), rank = 0;
    for (int i = 0; i < n; i++)
        rank += i < truth ? !(scores[i] < scores[truth]) : !(scores[i] <= scores[truth]);
    return rank;
}

static inline GS_HOST_DEVICE void add_to_tally(Tally *tally, const float *loss, int rows)
{
    tally->loss += (double)*loss * rows;
    tally->rows += rows;
}

// The sample that goes in that row of the batch at the cursor.
static inline GS_HOST_DEVICE int sample_at(const Cursor *cursor, int row)
{
    int place = cursor->position + row;
    return cursor->shuffle ? shuffled(place, cursor->count, cursor->key) : place;
}

// Column `col` of a stored sample, as a batch holds it.
static inline GS_HOST_DEVICE float stored_value(const void *samples, Storage storage, int sample,
                                                int width, int col)
{
    size_t index = (size_t)sample * width + col;
    switch (storage) {
    case STORED_PIXELS:
        return ((const uint8_t *)samples)[index] * (1.0F / 255);
    case STORED_CLASSES:
        return ((const int *)samples)[sample] == col;
    default:
        return ((const float *)samples)[index];
    }
}

#endif
