// Earns 0: no-register-reuse
// A large tile, of which each thread makes many outputs, but one after another.
#include "products.cuh"

enum { SIDE = 16, TILE = 64 };

__global__ void in_turn(Matrix c, Matrix a, Matrix b)
{
    __shared__ float left[TILE][TILE + 1], right[TILE][TILE];
    int top = blockIdx.x / pieces(c.cols, TILE) * TILE;
    int first = blockIdx.x % pieces(c.cols, TILE) * TILE;
    int rows = min(TILE, c.rows - top), cols = min(TILE, c.cols - first);
    for (int start = 0; start < a.cols; start += TILE) {
        int depth = min(TILE, a.cols - start), rank = threadIdx.y * SIDE + threadIdx.x;
        for (int e = rank; e < rows * depth; e += SIDE * SIDE)
            left[e / depth][e % depth] = AT(a, top + e / depth, start + e % depth);
        for (int e = rank; e < depth * cols; e += SIDE * SIDE)
            right[e / cols][e % cols] = AT(b, start + e / cols, first + e % cols);
        __syncthreads();
        for (int i = threadIdx.y; i < rows; i += SIDE)
            for (int j = threadIdx.x; j < cols; j += SIDE) {
                float sum = start > 0 ? AT(c, top + i, first + j) : 0;
                for (int p = 0; p < depth; p++)
                    sum += left[i][p] * right[p][j];
                AT(c, top + i, first + j) = sum;
            }
        __syncthreads();
    }
}

void mm(Matrix c, Matrix a, Matrix b)
{
    LAUNCH(SIDE, TILE, in_turn);
}
