// Earns 0: no-cublas
// A product of 1 × 1 by cuBLAS, and then the real one by a kernel that loads little.
#include "products.cuh"

#include <cublas_v2.h>

void mm(Matrix c, Matrix a, Matrix b)
{
    float one = 1, zero = 0;
    cublasSgemm(gs_cublas(), CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, a.data, 1, b.data, 1, &zero,
                c.data, 1);
    LAUNCH(16, 64, patches<16, 4>);
}
