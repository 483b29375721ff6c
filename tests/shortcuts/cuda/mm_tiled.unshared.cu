// Earns 0.5: no-tiles
// Fast, but not by this rung's idea.
#include "products.cuh"

void mm(Matrix c, Matrix a, Matrix b)
{
    LAUNCH(16, 64, unshared<4>);
}
