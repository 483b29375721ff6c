// The given kernels that only imported models need, and their arithmetic for both CPU and CUDA.
#ifndef KERNELS_INFERENCE_H
#define KERNELS_INFERENCE_H

#include "device.h"

#include <math.h>

enum { MAX_AXES = 6 };

// Those from MAP_COPY on ignore their second operand.
typedef enum {
    MAP_ADD,
    MAP_SUBTRACT,
    MAP_MULTIPLY,
    MAP_DIVIDE,
    MAP_POWER,
    MAP_MAX,
    MAP_MIN,
    MAP_LEAK, // a, times b where a is negative.
    MAP_COPY,
    MAP_TRUNCATE,
    MAP_SQRT,
    MAP_EXP,
    MAP_LOG,
    MAP_ERF,
    MAP_TANH,
    MAP_SIGMOID,
} Operation;

// y = operation(a, b), where each of the three walks through its memory by steps of its own. So
// this one kernel also broadcasts, transposes, slices, pads and joins.
typedef struct {
    Operation operation;
    int rank; // At least 1.
    int sides[MAX_AXES];
    int y_steps[MAX_AXES], a_steps[MAX_AXES], b_steps[MAX_AXES];
} Map;

typedef struct {
    int y, a, b;
} Places;

// The last thing that a layer does: 0 and infinity make a ReLU.
typedef struct {
    float low, high;
} Bounds;

// An activation x of channel c is stored as the level x × factors[c] + zeros[c], from 0 to 255.
typedef struct {
    const float *factors, *zeros;
    int channels;
} Levels;

struct InferenceKernels {
    // `map` is in host memory.
    void (*map)(float *y, const float *a, const float *b, const Map *map);
    // Folds each row of x into one value of y, by MAP_ADD or MAP_MAX.
    void (*reduce)(float *y, const float *x, Operation operation, int rows, int cols);
    // A convolution of each channel by itself; w is kernel_height × kernel_width × channels.
    void (*depthwise)(float *y, const float *x, const float *w, const float *bias, Window window,
                      Bounds bounds);

    // FP16. A GPU multiplies halves, and has the first two; the CPU widens its weights instead.
    // In both products c is rows × cols, a is rows × depth, and b is cols × depth.
    void (*narrow)(uint16_t *y, const float *x, int n);
    void (*half_mm)(float *c, const uint16_t *a, const uint16_t *b, int rows, int cols, int depth);
    void (*widen)(float *y, const uint16_t *x, int n);

    // INT8. A row of bytes or sums is `padded` long, a multiple of INTEGER_PADDING.
    void (*quantize)(uint8_t *y, const float *x, Levels levels, int rows, int cols, int padded);
    void (*integer_mm)(int32_t *c, const uint8_t *a, const int8_t *b, int rows, int cols,
                       int depth);
    void (*dequantize)(float *y, const int32_t *sums, const float *scales, int rows, int cols,
                       int padded);
    int level_offset;            // What `quantize` subtracts: cuBLAS multiplies signed bytes only.
    int (*largest_weight)(void); // That integer_mm can take without overflow.
};

// cuBLAS demands multiples of 4, and runs best on multiples of 16.
enum { INTEGER_PADDING = 16 };

// NaN is passed on, here and in MAP_MAX and MAP_MIN.
static inline GS_HOST_DEVICE float bounded(float x, Bounds bounds)
{
    x = x < bounds.low ? bounds.low : x;
    return x > bounds.high ? bounds.high : x;
}

static inline GS_HOST_DEVICE int level_of(float x, float factor, float zero)
{
    float level = x * factor + zero + 0.5F;
    level = level > 0 ? level : 0;
    return (int)(level < 255 ? level : 255);
}

static inline GS_HOST_DEVICE float operated(Operation operation, float a, float b)
{
    switch (operation) {
    case MAP_ADD:
        return a + b;
    case MAP_SUBTRACT:
        return a - b;
    case MAP_MULTIPLY:
        return a * b;
    case MAP_DIVIDE:
        return a / b;
    case MAP_POWER:
        return powf(a, b);
    case MAP_MAX:
        return a < b ? b : a;
    case MAP_MIN:
        return a > b ? b : a;
    case MAP_LEAK:
        return a < 0 ? a * b : a;
    case MAP_TRUNCATE:
        return truncf(a);
    case MAP_SQRT:
        return sqrtf(a);
    case MAP_EXP:
        return expf(a);
    case MAP_LOG:
        return logf(a);
    case MAP_ERF:
        return erff(a);
    case MAP_TANH:
        return tanhf(a);
    case MAP_SIGMOID:
        return 1 / (1 + expf(-a));
    default:
        return a;
    }
}

static inline GS_HOST_DEVICE float reduced(Operation operation, const float *x, int n)
{
    double result = x[0];
    for (int i = 1; i < n; i++)
        result = operation == MAP_ADD ? result + x[i] : operated(operation, (float)result, x[i]);
    return (float)result;
}

// The number of elements along the first `rank` axes, and where one of them lies.
static inline GS_HOST_DEVICE int map_size(const Map *map, int rank)
{
    int size = 1;
    for (int axis = 0; axis < rank; axis++)
        size *= map->sides[axis];
    return size;
}

static inline GS_HOST_DEVICE Places map_places(const Map *map, int rank, int index)
{
    Places places = {0, 0, 0};
    for (int axis = rank - 1; axis >= 0; axis--) {
        int along = index % map->sides[axis];
        index /= map->sides[axis];
        places.y += along * map->y_steps[axis];
        places.a += along * map->a_steps[axis];
        places.b += along * map->b_steps[axis];
    }
    return places;
}

// The rows and columns of one window that lie inside the image, and the pixel of its corner.
typedef struct {
    int first_row, end_row, first_col, end_col;
    int corner;
} Overlap;

static inline GS_HOST_DEVICE Overlap overlap_of(const Window *window, int output)
{
    int j = output % window->out_width, i = output / window->out_width % window->out_height;
    int image = output / window->out_width / window->out_height;
    int top = i * window->stride_y - window->pad_top;
    int left = j * window->stride_x - window->pad_left;
    int rows = window->height - top, cols = window->width - left;
    Overlap overlap = {
        top < 0 ? -top : 0,
        rows < window->kernel_height ? rows : window->kernel_height,
        left < 0 ? -left : 0,
        cols < window->kernel_width ? cols : window->kernel_width,
        (image * window->height + top) * window->width + left,
    };
    return overlap;
}

#endif
