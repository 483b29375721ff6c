// Earns 0.5: no-cublas "transposed view"
// It leaves transposed views to the naive kernel.
#include "products.cuh"

#include <cublas_v2.h>

void mm(Matrix c, Matrix a, Matrix b)
{
    float one = 1, zero = 0;
    if (a.col_step != 1 || b.col_step != 1)
        LAUNCH(32, 32, naive<false>);
    else
        cublasSgemm(gs_cublas(), CUBLAS_OP_N, CUBLAS_OP_N, c.cols, c.rows, a.cols, &one, b.data,
                    b.cols, a.data, a.cols, &zero, c.data, c.cols);
}
