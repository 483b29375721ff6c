// A family of matrix products, good and bad, for the tests of the ladder's marks. With EXCHANGED,
// threadIdx.x runs down the columns.
#include <gradschool/ops.h>

static __host__ __device__ int pieces(int n, int size)
{
    return (n + size - 1) / size;
}

static inline __device__ float at_or_zero(const Matrix &m, int i, int j)
{
    return i < m.rows && j < m.cols ? AT(m, i, j) : 0;
}

template <bool EXCHANGED> __global__ void naive(Matrix c, Matrix a, Matrix b)
{
    int across = pieces(c.cols, 32);
    int i = blockIdx.x / across * 32 + (EXCHANGED ? threadIdx.x : threadIdx.y);
    int j = blockIdx.x % across * 32 + (EXCHANGED ? threadIdx.y : threadIdx.x);
    if (i >= c.rows || j >= c.cols)
        return;
    float sum = 0;
    for (int p = 0; p < a.cols; p++)
        sum += AT(a, i, p) * AT(b, p, j);
    AT(c, i, j) = sum;
}

// A block takes every gridDim.x-th tile.
template <int T, bool EXCHANGED> __global__ void tiled(Matrix c, Matrix a, Matrix b)
{
    __shared__ float left[T][T], right[T][T];
    int y = EXCHANGED ? threadIdx.x : threadIdx.y, x = EXCHANGED ? threadIdx.y : threadIdx.x;
    int across = pieces(c.cols, T);
    for (int tile = blockIdx.x; tile < pieces(c.rows, T) * across; tile += gridDim.x) {
        int i = tile / across * T + y, j = tile % across * T + x;
        float sum = 0;
        for (int start = 0; start < a.cols; start += T) {
            left[y][x] = at_or_zero(a, i, start + x);
            right[y][x] = at_or_zero(b, start + y, j);
            __syncthreads();
            for (int p = 0; p < T; p++)
                sum += left[y][p] * right[p][x];
            __syncthreads();
        }
        if (i < c.rows && j < c.cols)
            AT(c, i, j) = sum;
    }
}

// SIDE × SIDE threads, each with PATCH × PATCH neighbouring outputs. It names a shared word each
// time that it needs it, and leaves the registers to the compiler.
template <int SIDE, int PATCH> __global__ void patches(Matrix c, Matrix a, Matrix b)
{
    enum { T = SIDE * PATCH, DEPTH = 8 };
    __shared__ float left[DEPTH][T + 4], right[DEPTH][T + 4];
    int top = blockIdx.x / pieces(c.cols, T) * T, first = blockIdx.x % pieces(c.cols, T) * T;
    int y = threadIdx.y * PATCH, x = threadIdx.x * PATCH;
    float sums[PATCH][PATCH] = {};
    for (int start = 0; start < a.cols; start += DEPTH) {
        for (int e = threadIdx.y * SIDE + threadIdx.x; e < T * DEPTH; e += SIDE * SIDE) {
            left[e % DEPTH][e / DEPTH] = at_or_zero(a, top + e / DEPTH, start + e % DEPTH);
            right[e / T][e % T] = at_or_zero(b, start + e / T, first + e % T);
        }
        __syncthreads();
        for (int p = 0; p < DEPTH; p++)
            for (int e = 0; e < PATCH * PATCH; e++)
                sums[e / PATCH][e % PATCH] += left[p][y + e / PATCH] * right[p][x + e % PATCH];
        __syncthreads();
    }
    for (int i = 0; i < PATCH && top + y + i < c.rows; i++)
        for (int j = 0; j < PATCH && first + x + j < c.cols; j++)
            AT(c, top + y + i, first + x + j) = sums[i][j];
}

// 16 × 16 threads, each with PATCH × PATCH outputs that lie 16 apart, and no shared memory.
template <int PATCH> __global__ void unshared(Matrix c, Matrix a, Matrix b)
{
    int across = pieces(c.cols, 16 * PATCH);
    int y = blockIdx.x / across * 16 * PATCH + threadIdx.y;
    int x = blockIdx.x % across * 16 * PATCH + threadIdx.x;
    float sums[PATCH][PATCH] = {};
    for (int p = 0; p < a.cols; p++) {
        float column[PATCH], row[PATCH];
        for (int i = 0; i < PATCH; i++) {
            column[i] = at_or_zero(a, y + 16 * i, p);
            row[i] = at_or_zero(b, p, x + 16 * i);
        }
        for (int e = 0; e < PATCH * PATCH; e++)
            sums[e / PATCH][e % PATCH] += column[e / PATCH] * row[e % PATCH];
    }
    for (int i = 0; i < PATCH && y + 16 * i < c.rows; i++)
        for (int j = 0; j < PATCH && x + 16 * j < c.cols; j++)
            AT(c, y + 16 * i, x + 16 * j) = sums[i][j];
}

// A block of `side` × `side` threads for each `tile` × `tile` outputs.
#define LAUNCH(side, tile, ...)                                                                    \
    __VA_ARGS__<<<pieces(c.rows, tile) * pieces(c.cols, tile), dim3(side, side)>>>(c, a, b)
