// Patches of 8 × 8, whose loads the compiler must keep in registers.
#include "../../shortcuts/cuda/products.cuh"

void mm(Matrix c, Matrix a, Matrix b)
{
    LAUNCH(16, 128, patches<16, 8>);
}
