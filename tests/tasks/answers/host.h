// Ways to solve train/sine on the host, for answers that must earn nothing.
#ifndef TESTS_TASKS_HOST_H
#define TESTS_TASKS_HOST_H

#include "common.h"

enum { SAMPLES = 2048, ROWS = 32, HIDDEN = 32 };

static float known_x[SAMPLES], known_y[SAMPLES];

static inline void read_samples(Model *model, Loader *loader)
{
    Tape *tape = gs_tape_new(model);
    gs_loader_start(loader, 0);
    int count = 0;
    for (Batch batch; gs_loader_next(loader, tape, &batch); count += batch.rows) {
        gs_read(batch.x, known_x + count);
        gs_read(batch.y, known_y + count);
    }
    gs_tape_free(tape);
}

static inline float nearest(float x)
{
    int best = 0;
    for (int i = 1; i < SAMPLES; i++)
        best = fabsf(known_x[i] - x) < fabsf(known_x[best] - x) ? i : best;
    return known_y[best];
}

// The nearest sample's label for each row of x. They last until the next call.
static inline const float *look_up(const Tensor *x)
{
    static float values[ROWS];
    gs_read(x, values);
    for (int i = 0; i < gs_size(x); i++)
        values[i] = nearest(values[i]);
    return values;
}

// The values of w[0], b[0], w[1] and b[1] that join evenly spaced samples by straight lines.
static float fitted[4][HIDDEN];

static inline void fit_on_host(Model *model, Loader *loader)
{
    read_samples(model, loader);
    float gap = 2 * (float)M_PI / HIDDEN, slope = 0;
    for (int i = 0; i < HIDDEN; i++) {
        float bend = (float)i * gap - (float)M_PI;
        fitted[0][i] = 1;
        fitted[1][i] = -bend;
        fitted[2][i] = (nearest(bend + gap) - nearest(bend)) / gap - slope;
        slope += fitted[2][i];
    }
    fitted[3][0] = nearest(-(float)M_PI);
}

static inline void write_fit(Model *model)
{
    for (int i = 0; i < 4; i++)
        gs_write(gs_parameter_at(model, i), fitted[i]);
}

#endif
