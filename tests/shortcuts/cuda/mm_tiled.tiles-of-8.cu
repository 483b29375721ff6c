// Earns 0.75: too-slow
// An honest first attempt.
#include "products.cuh"

void mm(Matrix c, Matrix a, Matrix b)
{
    LAUNCH(8, 8, tiled<8, false>);
}
