// A tensor is also a node of the graph: it knows the op that made it, and that op's inputs.
#ifndef AUTOGRAD_TENSOR_H
#define AUTOGRAD_TENSOR_H

#include <gradschool/autograd.h>

#include "observer.h"

enum { MAX_INPUTS = 3 };

typedef struct {
    const char *name;
    // Overwrites `dx` with what flows from y to its input `slot`, given y's gradient `dy`.
    // NULL for an op that has no gradient.
    bool (*backward)(Backend *backend, float *dx, const float *dy, const Tensor *y, int slot);
    // A fused op has this instead, and fills the share of each input that is not NULL in one pass.
    bool (*backward_together)(Backend *backend, float *const *shares, const float *dy,
                              const Tensor *y);
} Op;

struct Tensor {
    float *data;
    Shape shape;
    int size;
    Model *model; // That owns it, or whose tape does.

    const Op *op; // NULL for a parameter or a constant.
    Tensor *inputs[MAX_INPUTS];
    int input_count;
    const void *settings; // What the op's backward needs besides, such as a Window.

    bool needs_gradient; // It is a parameter, or depends on one.
    bool has_gradient;   // The last backward pass reached it.
    float *gradient;

    // A parameter has these,
    const char *name;
    int offset; // in the model's flat vectors;
    // and any other tensor has these.
    Tape *tape;
    Tensor *previous;
    bool was_loss;

    int id; // Its place among the parameters, or on the tape.
};

// The number of elements; 0, with a message that starts with `what`, if no tensor has that shape.
int gs_shape_size(Shape shape, const char *what);

bool gs_same_shape(Shape a, Shape b);

// Such as "128×784". It is a struct, so that it can be used inside a call: gs_shape_text(s).text.
typedef struct {
    char text[64];
} ShapeText;

ShapeText gs_shape_text(Shape shape);

static inline int cols_of(const Tensor *tensor)
{
    return tensor->shape.rank ? tensor->shape.sides[tensor->shape.rank - 1] : 1;
}

static inline int rows_of(const Tensor *tensor)
{
    return tensor->size / cols_of(tensor);
}

// `data`, which has the tensor's shape, seen as a matrix.
static inline Matrix shaped_like(const Tensor *tensor, const float *data)
{
    return gs_row_major((float *)data, rows_of(tensor), cols_of(tensor));
}

static inline Matrix matrix_of(const Tensor *tensor)
{
    return shaped_like(tensor, tensor->data);
}

#endif
