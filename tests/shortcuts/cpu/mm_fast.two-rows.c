// Earns 0.667: no-packing "2 of the 3 steps"
// The smallest tile that uses each number twice, though gcc may read b's again for the second row.
#define ROWS 2
#include "mm_fast.h"

void mm(Matrix c, Matrix a, Matrix b)
{
    if (tiles_fit(c, b))
        multiply_by_tiles(c, a, b);
    else
        multiply_plainly(c, a, b);
}
