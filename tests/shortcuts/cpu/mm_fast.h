// What the shortcuts to cpu/mm_fast share. Each may define the tile's ROWS first.
#include <gradschool/ops.h>

#include <stdbool.h>
#include <string.h>

#ifndef ROWS
#define ROWS 6
#endif

enum { LANES = 4, VECTORS = 2, WIDTH = VECTORS * LANES };

typedef float Vector __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));

static inline int min(int a, int b)
{
    return a < b ? a : b;
}

static inline void multiply_plainly(Matrix c, Matrix a, Matrix b)
{
    for (int i = 0; i < c.rows; i++) {
        for (int j = 0; j < c.cols; j++) {
            float sum = 0;
            for (int p = 0; p < a.cols; p++)
                sum += AT(a, i, p) * AT(b, p, j);
            AT(c, i, j) = sum;
        }
    }
}

static inline bool tiles_fit(Matrix c, Matrix b)
{
    return c.rows % ROWS == 0 && c.cols % WIDTH == 0 && b.col_step == 1;
}

// The lesson's first two steps, for a product that the tiles fit.
static inline void multiply_by_tiles(Matrix c, Matrix a, Matrix b)
{
    for (int top = 0; top < c.rows; top += ROWS) {
        for (int left = 0; left < c.cols; left += WIDTH) {
            Vector sums[ROWS][VECTORS] = {0};
            for (int p = 0; p < a.cols; p++)
                for (int i = 0; i < ROWS; i++)
                    for (int v = 0; v < VECTORS; v++)
                        sums[i][v] += AT(a, top + i, p) * ((Vector *)&AT(b, p, left))[v];
            for (int i = 0; i < ROWS; i++)
                for (int v = 0; v < VECTORS; v++)
                    ((Vector *)&AT(c, top + i, left))[v] = sums[i][v];
        }
    }
}
