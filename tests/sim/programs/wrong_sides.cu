// Accesses that the compiler makes without a hook, and memory that is not the user's to share.
#include "common.cuh"

struct Pair {
    float first, second;
};

__device__ Pair exchanged(Pair pair)
{
    return {pair.second, pair.first};
}

__global__ void exchange(Pair *to, const Pair *from, int index)
{
    // finds out-of-bounds: reads element 4 of
    Pair pair = exchanged(from[index]);
    to[index] = exchanged(pair); // finds out-of-bounds: writes element 4 of
}

__global__ void take(Pair pair, float *sum)
{
    *sum = pair.first + pair.second;
}

static void structures_by_value()
{
    Array<float> floats(8);
    Pair *pairs = nullptr;
    CHECK(cudaMalloc(&pairs, 4 * sizeof(Pair)));
    CHECK(cudaMemset(pairs, 0, 4 * sizeof(Pair)));
    exchange<<<1, 1>>>((Pair *)floats.data, pairs, 4);
    take<<<1, 1>>>(*pairs, floats.data); // finds device-pointer-on-host: `pairs`
}

static void inside_the_library()
{
    char *text = nullptr;
    CHECK(cudaMalloc(&text, 4));
    CHECK(cudaMemset(text, 0, 4));
    EXPECT(strlen(text) == 0); // finds device-pointer-on-host: `text`
}

__global__ void share_a_local(float *out)
{
    __shared__ float *shown[2];
    float own = 1;
    shown[threadIdx.x] = &own;
    __syncthreads();
    out[threadIdx.x] = *shown[0]; // finds out-of-bounds: a local variable of another thread
    __syncthreads();
    shown[threadIdx.x] = nullptr;
}

static void locals()
{
    Array<float> out(2);
    share_a_local<<<1, 2>>>(out.data);
}

static __host__ __device__ float twice(float x)
{
    return 2 * x;
}

__global__ void apply(float (*function)(float), float *x)
{
    *x = function(*x);
}

static void function_pointers()
{
    float *x = nullptr;
    CHECK(cudaMalloc(&x, sizeof *x));
    CHECK(cudaMemset(x, 0, sizeof *x));
    apply<<<1, 1>>>(twice, x); // finds host-pointer-on-device: the address of a function
}

RUN_CASES(function_pointers, structures_by_value, inside_the_library, locals)
