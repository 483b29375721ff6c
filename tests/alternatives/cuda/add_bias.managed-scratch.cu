// Keeps a whole copy in managed memory, of which the host reads nothing, and sums with atomicCAS.
#include <gradschool/ops.h>

__global__ void spread(float *to, const float *bias, int n, int cols)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        to[i] = bias[i % cols];
}

__global__ void add(float *y, const float *a, const float *b, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a[i] + b[i];
}

__global__ void sum_columns(float *dbias, const float *dy, int n, int cols)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int *bits = (int *)&dbias[i % cols], seen = *bits, expected = 0;
    do {
        expected = seen;
        seen = atomicCAS(bits, expected, __float_as_int(__int_as_float(expected) + dy[i]));
    } while (seen != expected);
}

void add_bias_forward(float *y, const float *x, const float *bias, int rows, int cols)
{
    int n = rows * cols;
    float *wide = nullptr;
    cudaMallocManaged(&wide, n * sizeof(float));
    spread<<<n / 256 + 1, 256>>>(wide, bias, n, cols);
    add<<<n / 256 + 1, 256>>>(y, x, wide, n);
    cudaFree(wide);
}

void add_bias_backward_x(float *dx, const float *dy, int rows, int cols)
{
    cudaMemcpyAsync(dx, dy, sizeof(float) * rows * cols, cudaMemcpyDeviceToDevice);
}

void add_bias_backward_bias(float *dbias, const float *dy, int rows, int cols)
{
    cudaMemsetAsync(dbias, 0, cols * sizeof(float));
    sum_columns<<<rows * cols / 256 + 1, 256>>>(dbias, dy, rows * cols, cols);
}
