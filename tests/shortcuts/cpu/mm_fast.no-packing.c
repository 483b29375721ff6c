// Earns 0.667: no-packing "2 of the 3 steps"
// An honest first attempt: a tile in registers, where it fits.
#include "mm_fast.h"

void mm(Matrix c, Matrix a, Matrix b)
{
    if (tiles_fit(c, b))
        multiply_by_tiles(c, a, b);
    else
        multiply_plainly(c, a, b);
}
