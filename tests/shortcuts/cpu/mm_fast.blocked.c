// Earns 0: no-register-reuse "the first step needs"
// Blocks for the cache, and a loop that vectorises, but every sum lives in memory.
#include "mm_fast.h"

enum { SIDE = 32 };

void mm(Matrix c, Matrix a, Matrix b)
{
    memset(c.data, 0, sizeof(float) * c.rows * c.cols);
    for (int front = 0; front < a.cols; front += SIDE)
        for (int left = 0; left < c.cols; left += SIDE)
            for (int i = 0; i < c.rows; i++)
                for (int p = front; p < min(front + SIDE, a.cols); p++)
                    for (int j = left; j < min(left + SIDE, c.cols); j++)
                        AT(c, i, j) += AT(a, i, p) * AT(b, p, j);
}
