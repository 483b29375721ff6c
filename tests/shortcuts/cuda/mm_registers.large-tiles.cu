// Earns 0: no-register-reuse
// The rung below, with the largest tiles that a block allows.
#include "products.cuh"

void mm(Matrix c, Matrix a, Matrix b)
{
    LAUNCH(32, 32, tiled<32, false>);
}
