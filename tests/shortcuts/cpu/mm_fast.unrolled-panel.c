// Earns 0.333: no-register-reuse "1 of the 3 steps"
// One sum, and a panel that is read from fixed places in the frame, once for each multiply-add.
#include "mm_fast.h"

enum { DEPTH = 64 };

void mm(Matrix c, Matrix a, Matrix b)
{
    if (!tiles_fit(c, b) || a.cols % DEPTH != 0) {
        multiply_plainly(c, a, b);
        return;
    }
    memset(c.data, 0, sizeof(float) * c.rows * c.cols);
    for (int left = 0; left < c.cols; left += LANES) {
        for (int front = 0; front < a.cols; front += DEPTH) {
            Vector panel[DEPTH];
            for (int p = 0; p < DEPTH; p++)
                panel[p] = *(Vector *)&AT(b, front + p, left);
            for (int i = 0; i < c.rows; i++) {
                Vector sum = {0};
#pragma GCC unroll 64
                for (int p = 0; p < DEPTH; p++)
                    sum += AT(a, i, front + p) * panel[p];
                *(Vector *)&AT(c, i, left) += sum;
            }
        }
    }
}
