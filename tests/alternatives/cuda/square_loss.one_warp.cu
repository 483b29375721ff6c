// A single warp does the whole sum, in shared memory with __syncwarp, and stores it atomically.
#include <gradschool/ops.h>

__global__ void warp_sum(float *loss, const float *a, const float *b, int n)
{
    __shared__ double sums[32];
    unsigned lane = threadIdx.x;
    sums[lane] = 0;
    for (int i = lane; i < n; i += 32)
        sums[lane] += pow((double)a[i] - b[i], 2.0);
    for (unsigned half = 16; half > 0; half /= 2) {
        __syncwarp();
        if (lane < half)
            sums[lane] += sums[lane + half];
    }
    if (lane == 0)
        atomicExch(loss, (float)(sums[0] / (2.0 * n)));
}

void square_loss_forward(float *loss, const float *a, const float *b, int n)
{
    warp_sum<<<1, 32>>>(loss, a, b, n);
}

__global__ void gradient(float *d, const float *dloss, const float *a, const float *b, int n)
{
    d[blockIdx.x] = __fdividef(a[blockIdx.x] - b[blockIdx.x], (float)n) * dloss[0];
}

void square_loss_backward_a(float *da, const float *dloss, const float *a, const float *b, int n)
{
    gradient<<<n, 1>>>(da, dloss, a, b, n);
}

void square_loss_backward_b(float *db, const float *dloss, const float *a, const float *b, int n)
{
    gradient<<<n, 1>>>(db, dloss, b, a, n);
}
