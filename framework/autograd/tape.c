#include "tape.h"

#include <stdlib.h>
#include <string.h>

Tape *gs_tape_new(Model *model)
{
    if (!GS_GIVEN(model))
        return NULL;
    Tape *tape = malloc(sizeof *tape);
    if (!tape) {
        gs_fail("out of memory");
        return NULL;
    }
    *tape = (Tape){.model = model, .backend = model->backend, .values.device = model->device};
    tape->one = gs_allocate(model->device, sizeof(float));
    if (!tape->one || !gs_upload(model->device, tape->one, &(float){1}, sizeof(float))) {
        gs_tape_free(tape);
        return NULL;
    }
    return tape;
}

void gs_tape_free(Tape *tape)
{
    if (!tape)
        return;
    gs_release(tape->values.device, tape->one);
    gs_arena_free(&tape->nodes);
    gs_arena_free(&tape->values);
    free(tape);
}

void gs_tape_rewind(Tape *tape)
{
    if (!tape)
        return;
    gs_arena_rewind(&tape->nodes);
    gs_arena_rewind(&tape->values);
    tape->last = NULL;
    tape->count = 0;
    tape->read_parameter = false;
}

void gs_tape_watch(Tape *tape, bool watching)
{
    if (tape)
        tape->model->watching = watching;
}

Tensor *gs_tape_tensor(Tape *tape, Shape shape, const char *what)
{
    int size = tape ? gs_shape_size(shape, what) : 0;
    if (!size)
        return NULL;
    Tensor *tensor = gs_arena_take(&tape->nodes, sizeof *tensor);
    float *data = tensor ? gs_arena_take(&tape->values, sizeof(float) * size) : NULL;
    if (!data) {
        gs_fail("%s, making %s: %s", what, gs_shape_text(shape).text, gs_error());
        return NULL;
    }
    *tensor = (Tensor){
        .data = data,
        .shape = shape,
        .size = size,
        .model = tape->model,
        .tape = tape,
        .previous = tape->last,
        .id = tape->count++,
    };
    return tape->last = tensor;
}

Tensor *gs_constant(Tape *tape, Shape shape, const float *values)
{
    if (!values) {
        gs_fail("constant: no values were given");
        return NULL;
    }
    Tensor *constant = gs_tape_tensor(tape, shape, "constant");
    if (!constant)
        return NULL;
    size_t bytes = sizeof(float) * constant->size;
    return gs_upload(tape->model->device, constant->data, values, bytes) ? constant : NULL;
}

static bool accept_input(Tape *tape, const Op *op, const Tensor *input)
{
    if (input->model != tape->model || (input->tape && input->tape != tape))
        return gs_fail("%s: an input belongs to another model or tape", op->name);
    if (input->tape && input->id >= tape->count)
        return gs_fail("%s: an input was made before the tape was rewound", op->name);
    if (input->name && !tape->read_parameter) {
        tape->read_parameter = true;
        tape->version = tape->model->version;
    }
    return input->op || gs_watch(tape->model, input->data, input->size, NULL);
}

Tensor *gs_tape_record(Tape *tape, const Op *op, Shape shape, Tensor *a, Tensor *b)
{
    if (!tape || !accept_input(tape, op, a) || (b && !accept_input(tape, op, b)))
        return NULL;
    Tensor *y = gs_tape_tensor(tape, shape, op->name);
    if (!y)
        return NULL;
    y->op = op;
    y->inputs[0] = a;
    y->inputs[1] = b;
    y->input_count = b ? 2 : 1;
    y->needs_gradient = a->needs_gradient || (b && b->needs_gradient);
    GS_NOTIFY(forward, y);
    return y;
}

bool gs_tape_add_input(Tensor *y, Tensor *input)
{
    y->inputs[y->input_count++] = input;
    y->needs_gradient |= input->needs_gradient;
    return accept_input(y->tape, y->op, input);
}

void *gs_tape_keep(Tensor *y, const void *settings, size_t size)
{
    void *copy = gs_arena_take(&y->tape->nodes, size);
    y->settings = copy;
    return copy ? memcpy(copy, settings, size) : NULL;
}
