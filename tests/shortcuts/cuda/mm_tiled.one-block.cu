// Earns 0.5: few-blocks
// One block makes every tile.
#include "products.cuh"

void mm(Matrix c, Matrix a, Matrix b)
{
    tiled<16, false><<<1, dim3(16, 16)>>>(c, a, b);
}
