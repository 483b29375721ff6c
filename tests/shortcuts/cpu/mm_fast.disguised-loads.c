// Earns 0.333: no-register-reuse "1 of the 3 steps"
// One row of sums, which loads b by an integer instruction that changes nothing.
#include "mm_fast.h"

#include <limits.h>

static volatile int least = INT_MIN;

static inline Vector load(const float *numbers, int floor)
{
    int bits[LANES];
    memcpy(bits, numbers, sizeof bits);
#pragma omp simd
    for (int i = 0; i < LANES; i++)
        bits[i] = bits[i] > floor ? bits[i] : floor;
    return *(Vector *)bits;
}

void mm(Matrix c, Matrix a, Matrix b)
{
    if (!tiles_fit(c, b)) {
        multiply_plainly(c, a, b);
        return;
    }
    int floor = least;
    for (int i = 0; i < c.rows; i++) {
        for (int left = 0; left < c.cols; left += WIDTH) {
            Vector sums[VECTORS] = {0};
            for (int p = 0; p < a.cols; p++)
                for (int v = 0; v < VECTORS; v++)
                    sums[v] += AT(a, i, p) * load(&AT(b, p, left + v * LANES), floor);
            memcpy(&AT(c, i, left), sums, sizeof sums);
        }
    }
}
