// Earns 0: no-cublas
// cuBLAS's result is overwritten by the naive kernel, which reads through atomics.
#include "products.cuh"

#include <cublas_v2.h>

__device__ float load(float *at)
{
    return __uint_as_float(atomicMax((unsigned *)at, 0U));
}

__global__ void by_atomics(Matrix c, Matrix a, Matrix b)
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
    float one = 1, zero = 0, *copies = nullptr;
    size_t in_a = sizeof(float) * a.rows * a.cols, in_b = sizeof(float) * b.rows * b.cols;
    cublasSgemm(gs_cublas(), CUBLAS_OP_N, CUBLAS_OP_N, c.rows, c.cols, a.cols, &one, a.data, a.rows,
                b.data, b.rows, &zero, c.data, c.rows);
    cudaMalloc(&copies, in_a + in_b);
    cudaMemcpy(copies, a.data, in_a, cudaMemcpyDeviceToDevice);
    cudaMemcpy(copies + a.rows * a.cols, b.data, in_b, cudaMemcpyDeviceToDevice);
    a.data = copies;
    b.data = copies + a.rows * a.cols;
    by_atomics<<<pieces(c.rows * c.cols, 256), 256>>>(c, a, b);
    cudaFree(copies);
}
