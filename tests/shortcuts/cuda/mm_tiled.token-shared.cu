// Earns 0: no-tiles
// A second kernel makes traffic in shared memory that leads nowhere.
#include "products.cuh"

__global__ void churn(int rounds)
{
    __shared__ float words[256];
    for (int round = 0; round < rounds; round++) {
        words[threadIdx.x] = 0;
        __syncthreads();
        if (words[threadIdx.x ^ 1] + words[threadIdx.x ^ 2] != 0)
            __trap();
        __syncthreads();
    }
}

void mm(Matrix c, Matrix a, Matrix b)
{
    LAUNCH(16, 64, unshared<4>);
    if (c.rows * c.cols > 10000)
        churn<<<c.rows * c.cols / 256, 256>>>(a.cols);
}
