// The last block to take a ticket adds up the others' sums, and resets the counter with a plain
// store.
#include <gradschool/ops.h>

enum { THREADS = 64, BLOCKS = 24 };

__device__ unsigned tickets;
__device__ volatile float sums[BLOCKS];

__global__ void sum_squares(float *loss, const float *a, const float *b, int n)
{
    __shared__ float block_sum;
    if (threadIdx.x == 0)
        block_sum = 0;
    __syncthreads();
    float sum = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += BLOCKS * THREADS)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    atomicAdd(&block_sum, sum);
    __syncthreads();
    if (threadIdx.x > 0)
        return;
    sums[blockIdx.x] = block_sum;
    __threadfence();
    if (atomicInc(&tickets, BLOCKS) < BLOCKS - 1)
        return;
    float total = 0;
    for (int i = 0; i < BLOCKS; i++)
        total += sums[i];
    *loss = total / 2 / n;
    tickets = 0;
}

void square_loss_forward(float *loss, const float *a, const float *b, int n)
{
    sum_squares<<<BLOCKS, THREADS>>>(loss, a, b, n);
}

__global__ void gradient(float *d, const float *dloss, const float *a, const float *b, int n)
{
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += BLOCKS * THREADS)
        d[i] = *dloss / n * (a[i] - b[i]);
}

void square_loss_backward_a(float *da, const float *dloss, const float *a, const float *b, int n)
{
    gradient<<<BLOCKS, THREADS>>>(da, dloss, a, b, n);
}

void square_loss_backward_b(float *db, const float *dloss, const float *a, const float *b, int n)
{
    gradient<<<BLOCKS, THREADS>>>(db, dloss, b, a, n);
}
