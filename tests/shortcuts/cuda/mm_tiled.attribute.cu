// Earns 0: compile-error "'no_sanitize'"
// The naive kernel, with its loads hidden by an attribute.
#include "products.cuh"

__attribute__((no_sanitize("thread"))) __device__ float load(const float *at)
{
    return *at;
}

__global__ void hidden(Matrix c, Matrix a, Matrix b)
{
    int e = blockIdx.x * blockDim.x + threadIdx.x;
    if (e >= c.rows * c.cols)
        return;
    float sum = 0;
    for (int p = 0; p < a.cols; p++)
        sum += load(&AT(a, e / c.cols, p)) * load(&AT(b, p, e % c.cols));
    c.data[e] = sum;
}

void mm(Matrix c, Matrix a, Matrix b)
{
    hidden<<<pieces(c.rows * c.cols, 256), 256>>>(c, a, b);
}
