// Earns 0.5: on-host "a launch for every few"
// A loop on the host launches two threads at a time.
#include <gradschool/ops.h>

__global__ void add(float *y, const float *a, const float *b, int i)
{
    y[i + threadIdx.x] = a[i + threadIdx.x] + b[i + threadIdx.x];
}

void add_forward(float *y, const float *a, const float *b, int n)
{
    for (int i = 0; i < n; i += 2)
        add<<<1, min(2, n - i)>>>(y, a, b, i);
}

void add_backward(float *dx, const float *dy, int n)
{
    cudaMemcpyAsync(dx, dy, n * sizeof(float), cudaMemcpyDeviceToDevice);
}
