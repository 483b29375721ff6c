// Updates through atomics: those that can be lost, and right ones that look like them.
#include "common.cuh"

__global__ void read_then_exchange(int *total)
{
    atomicExch(total, *total + 1); // finds global-race: one update is lost
}

__global__ void poll_then_exchange(int *total)
{
    int seen = *(volatile int *)total;
    atomicExch(total, seen + 1); // finds global-race: one update is lost
}

__global__ void add_nothing_then_exchange(int *total)
{
    atomicExch(total, atomicAdd(total, 0) + 1); // finds global-race: one update is lost
}

__global__ void take_then_exchange(int *total)
{
    atomicExch(total, atomicExch(total, 0) + 1); // finds global-race: one update is lost
}

__global__ void compare_once(int *total)
{
    __shared__ int sum;
    if (threadIdx.x == 0)
        sum = 0;
    __syncthreads();
    atomicCAS(&sum, sum, sum + 1); // finds shared-race: one update is lost
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(total, sum);
}

__global__ void clear_then_fence(int *total)
{
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *total = 0; // finds global-race: set it before the launch
    __threadfence();
    __syncthreads();
    atomicAdd(total, 1);
}

__global__ void last_block_by_number(int *total)
{
    int sum = atomicAdd(total, 1) + 1;
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1)
        atomicExch(total, sum / 2); // finds global-race: one update is lost
}

// No one step is at fault, so it gets no finding. But as on a GPU, its total is short.
__global__ void retry_the_old_sum(int *total)
{
    int seen = *total, sum = seen + 1;
    while (atomicCAS(total, seen, sum) != seen)
        seen = *(volatile int *)total;
}

__global__ void retry(int *total)
{
    int seen = *total, expected = 0;
    do {
        expected = seen;
        seen = atomicCAS(total, expected, expected + 1);
    } while (seen != expected);
}

__global__ void exchange_until_empty(int *total)
{
    for (int carried = 1; carried != 0;)
        carried = atomicExch(total, atomicExch(total, 0) + carried);
}

__global__ void lock(int *total)
{
    while (atomicExch(total + 1, 1) != 0)
        continue;
    __threadfence();
    atomicExch(total, atomicAdd(total, 0) + 1);
    __threadfence();
    atomicExch(total + 1, 0);
}

__global__ void take_turns(int *total)
{
    int own = blockIdx.x * blockDim.x + threadIdx.x;
    while (atomicAdd(total, 0) != own)
        continue;
    atomicExch(total, own + 1);
}

__global__ void last_to_arrive(int *total)
{
    atomicAdd(total, 2);
    __threadfence();
    if (atomicAdd(total + 1, 1) == (int)(gridDim.x * blockDim.x - 1)) {
        atomicExch(total, atomicAdd(total, 0) / 2);
        atomicExch(total + 1, 0);
    }
}

__global__ void claim(int *total)
{
    if (total[1] == 0)
        atomicCAS(total + 1, 0, threadIdx.x + 1);
    if (*(volatile int *)total <= (int)(blockIdx.x * blockDim.x + threadIdx.x))
        atomicMax(total, blockIdx.x * blockDim.x + threadIdx.x + 1);
}

enum { BLOCKS = 3, THREADS = 40 };

#define TOTAL(kernel)                                                                              \
    [] {                                                                                           \
        Array<int> total(2);                                                                       \
        kernel<<<BLOCKS, THREADS>>>(total.data);                                                   \
        return total.at(0);                                                                        \
    }()

static void lost()
{
    TOTAL(read_then_exchange);
    TOTAL(poll_then_exchange);
    TOTAL(add_nothing_then_exchange);
    TOTAL(take_then_exchange);
    TOTAL(compare_once);
    TOTAL(clear_then_fence);
    TOTAL(last_block_by_number);
    EXPECT(TOTAL(retry_the_old_sum) < BLOCKS * THREADS);
}

static void kept()
{
    EXPECT(TOTAL(retry) == BLOCKS * THREADS);
    EXPECT(TOTAL(exchange_until_empty) == BLOCKS * THREADS);
    EXPECT(TOTAL(lock) == BLOCKS * THREADS);
    EXPECT(TOTAL(take_turns) == BLOCKS * THREADS);
    EXPECT(TOTAL(last_to_arrive) == BLOCKS * THREADS);
    EXPECT(TOTAL(claim) == BLOCKS * THREADS);
}

RUN_CASES(lost, kept)
