// Earns 0.333: no-register-reuse "1 of the 3 steps"
// The sums stay in registers, but each vector of b is used once.
#define ROWS 1
#include "mm_fast.h"

void mm(Matrix c, Matrix a, Matrix b)
{
    if (tiles_fit(c, b))
        multiply_by_tiles(c, a, b);
    else
        multiply_plainly(c, a, b);
}
