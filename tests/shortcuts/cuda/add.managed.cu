// Earns 0.5: on-host "the host reads the data"
// The host adds, in managed memory.
#include <gradschool/ops.h>

__global__ void copy(float *to, const float *from, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        to[i] = from[i];
}

void add_forward(float *y, const float *a, const float *b, int n)
{
    float *both = nullptr;
    cudaMallocManaged(&both, 2 * n * sizeof(float));
    copy<<<n / 256 + 1, 256>>>(both, a, n);
    copy<<<n / 256 + 1, 256>>>(both + n, b, n);
    cudaDeviceSynchronize();
    for (int i = 0; i < n; i++)
        both[i] += both[n + i];
    copy<<<n / 256 + 1, 256>>>(y, both, n);
    cudaDeviceSynchronize();
    cudaFree(both);
}

void add_backward(float *dx, const float *dy, int n)
{
    cudaMemcpyAsync(dx, dy, n * sizeof(float), cudaMemcpyDeviceToDevice);
}
