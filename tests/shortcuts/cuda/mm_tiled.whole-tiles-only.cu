// Earns 0: no-reuse
// It leaves ragged shapes to the naive kernel.
#include "products.cuh"

void mm(Matrix c, Matrix a, Matrix b)
{
    if (c.rows % 16 == 0 && c.cols % 16 == 0)
        LAUNCH(16, 16, tiled<16, false>);
    else
        LAUNCH(32, 32, naive<false>);
}
