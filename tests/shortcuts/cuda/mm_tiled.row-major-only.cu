// Earns 0.5: no-reuse "view of a transpose"
// It leaves transposed views to the naive kernel.
#include "products.cuh"

void mm(Matrix c, Matrix a, Matrix b)
{
    if (a.col_step == 1 && b.col_step == 1)
        LAUNCH(16, 16, tiled<16, false>);
    else
        LAUNCH(32, 32, naive<false>);
}
