// The CPU's kernels for imported models.
#include "inference.h"

#include "gemm.h"
#include "kernels/half.h"
#include "team.h"
#include "vector.h"

#define INLINED static inline __attribute__((always_inline))

// With `operation` constant, the two usual cases become vector code.
INLINED void map_row_by(Operation operation, float *y, const float *a, const float *b, Places steps,
                        int n)
{
    if (steps.y == 1 && steps.a == 1 && steps.b == 1) {
#pragma omp simd
        for (int i = 0; i < n; i++)
            y[i] = operated(operation, a[i], b[i]);
    } else if (steps.y == 1 && steps.a == 1 && steps.b == 0) {
        float only = *b;
#pragma omp simd
        for (int i = 0; i < n; i++)
            y[i] = operated(operation, a[i], only);
    } else {
        for (int i = 0; i < n; i++)
            y[i * steps.y] = operated(operation, a[i * steps.a], b[i * steps.b]);
    }
}

VECTORISED static void map_row(Operation operation, float *y, const float *a, const float *b,
                               Places steps, int n)
{
    if (operation == MAP_COPY)
        map_row_by(MAP_COPY, y, a, b, steps, n);
    else if (operation == MAP_ADD)
        map_row_by(MAP_ADD, y, a, b, steps, n);
    else if (operation == MAP_MULTIPLY)
        map_row_by(MAP_MULTIPLY, y, a, b, steps, n);
    else if (operation == MAP_MAX)
        map_row_by(MAP_MAX, y, a, b, steps, n);
    else if (operation == MAP_MIN)
        map_row_by(MAP_MIN, y, a, b, steps, n);
    else
        map_row_by(operation, y, a, b, steps, n);
}

typedef struct {
    float *y;
    const float *a, *b;
    const Map *map;
} Mapping;

// Each share takes its part of the rows or, if there is only one, of that row.
static void map_share(const void *context, int share, int shares)
{
    const Mapping *job = context;
    const Map *map = job->map;
    int last = map->rank - 1;
    Places steps = {map->y_steps[last], map->a_steps[last], map->b_steps[last]};
    Range rows = last ? range_of(map_size(map, last), 1, share, shares) : (Range){0, 1};
    Range cols = last ? (Range){0, map->sides[last]} : range_of(map->sides[0], 1, share, shares);
    for (int row = rows.first; row < rows.first + rows.count; row++) {
        Places at = map_places(map, map->rank, row * map->sides[last] + cols.first);
        map_row(map->operation, job->y + at.y, job->a + at.a, job->b + at.b, steps, cols.count);
    }
}

static void map_all(float *y, const float *a, const float *b, const Map *map)
{
    int size = map_size(map, map->rank);
    gs_share_out(shares_for((double)COST_OF_A_COPY * size, size), map_share,
                 &(Mapping){y, a, b, map});
}

static void reduce(float *y, const float *x, Operation operation, int rows, int cols)
{
    for (int row = 0; row < rows; row++)
        y[row] = reduced(operation, x + row * cols, cols);
}

typedef struct {
    float *y;
    const float *x, *w, *bias;
    Window window;
    Bounds bounds;
} Depthwise;

// `count` is a constant for whole groups of channels, whose sums then stay in registers.
enum { GROUP = 16 };
typedef float Group __attribute__((vector_size(GROUP * sizeof(float))));

INLINED void convolve_channels(float *y, const Depthwise *job, Overlap overlap, int first,
                               int count)
{
    const Window *window = &job->window;
    size_t bytes = sizeof(float) * count;
    Group sums = {0}, pixel = {0}, tap = {0};
    memcpy(&sums, job->bias + first, bytes);
    for (int row = overlap.first_row; row < overlap.end_row; row++) {
        for (int col = overlap.first_col; col < overlap.end_col; col++) {
            int place = overlap.corner + row * window->width + col;
            memcpy(&pixel, job->x + first + place * window->channels, bytes);
            memcpy(&tap, job->w + first + (row * window->kernel_width + col) * window->channels,
                   bytes);
            sums += pixel * tap;
        }
    }
    memcpy(y + first, &sums, bytes);
}

VECTORISED static void convolve_share(const void *context, int share, int shares)
{
    Depthwise job = *(const Depthwise *)context;
    int channels = job.window.channels, whole = channels / GROUP * GROUP;
    int pixels = job.window.images * job.window.out_height * job.window.out_width;
    Range range = range_of(pixels, 1, share, shares);
    for (int output = range.first; output < range.first + range.count; output++) {
        Overlap overlap = overlap_of(&job.window, output);
        float *y = job.y + output * channels;
        for (int c = 0; c < whole; c += GROUP)
            convolve_channels(y, &job, overlap, c, GROUP);
        if (whole < channels)
            convolve_channels(y, &job, overlap, whole, channels - whole);
#pragma omp simd
        for (int c = 0; c < channels; c++)
            y[c] = bounded(y[c], job.bounds);
    }
}

static void depthwise(float *y, const float *x, const float *w, const float *bias, Window window,
                      Bounds bounds)
{
    int pixels = window.images * window.out_height * window.out_width;
    double cost = 2.0 * pixels * window.channels * window.kernel_height * window.kernel_width;
    gs_share_out(shares_for(cost, pixels), convolve_share,
                 &(Depthwise){y, x, w, bias, window, bounds});
}

VECTORISED static void widen(float *y, const Half *x, int n)
{
#pragma omp simd
    for (int i = 0; i < n; i++)
        y[i] = float_of_half(x[i]);
}

VECTORISED static void quantize(uint8_t *y, const float *x, Levels levels, int rows, int cols,
                                int padded)
{
    for (int row = 0; row < rows; row++, y += padded) {
        for (int first = 0; first < cols; first += levels.channels, x += levels.channels) {
#pragma omp simd
            for (int c = 0; c < levels.channels; c++)
                y[first + c] = (uint8_t)level_of(x[c], levels.factors[c], levels.zeros[c]);
        }
        memset(y + cols, 0, padded - cols);
    }
}

static void integer_mm(int32_t *c, const uint8_t *a, const int8_t *b, int rows, int cols, int depth)
{
    if (!gs_host_gemm_bytes(c, a, b, rows, cols, depth))
        gs_cpu_fail(GS_GEMM_FAILURE);
}

VECTORISED static void dequantize(float *y, const int32_t *sums, const float *scales, int rows,
                                  int cols, int padded)
{
    for (int row = 0; row < rows; row++, y += cols, sums += padded) {
#pragma omp simd
        for (int col = 0; col < cols; col++)
            y[col] = (float)sums[col] * scales[col];
    }
}

// Without VNNI, x86 adds pairs of products in 16 bits, which only 7-bit weights cannot overflow.
static int largest_weight(void)
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx512vnni"))
        return 63;
#endif
    return 127;
}

const InferenceKernels gs_cpu_inference = {
    .map = map_all,
    .reduce = reduce,
    .depthwise = depthwise,
    .widen = widen,
    .quantize = quantize,
    .integer_mm = integer_mm,
    .dequantize = dequantize,
    .largest_weight = largest_weight,
};
