// Earns 0.5: idle-lanes "not coalesced"
// Half a warp to a block, which reads down the columns.
#include "products.cuh"

void mm(Matrix c, Matrix a, Matrix b)
{
    LAUNCH(4, 4, tiled<4, true>);
}
