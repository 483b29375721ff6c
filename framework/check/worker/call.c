// Calls a function of any signature, on a stack and a heap that are full of garbage.
#include "worker.h"

#include <malloc.h>
#include <string.h>
#include <time.h>

enum { SOILED_STACK_BYTES = 1 << 16 };

static ffi_type *matrix_fields[] = {&ffi_type_pointer, &ffi_type_sint, &ffi_type_sint,
                                    &ffi_type_sint,    &ffi_type_sint, NULL};
static ffi_type matrix_type = {.type = FFI_TYPE_STRUCT, .elements = matrix_fields};

#define FOUR_INTS &ffi_type_sint, &ffi_type_sint, &ffi_type_sint, &ffi_type_sint
static ffi_type *window_fields[] = {FOUR_INTS, FOUR_INTS, FOUR_INTS, NULL};
static ffi_type window_type = {.type = FFI_TYPE_STRUCT, .elements = window_fields};
_Static_assert(sizeof(Window) == 12 * sizeof(int), "window_fields must match Window");

static void *callee;
static unsigned char garbage;

__attribute__((noinline, no_sanitize("address"))) static void soil_stack(void)
{
    char below[SOILED_STACK_BYTES];
    memset(below, garbage, sizeof below);
    __asm__ volatile("" : : "r"(below) : "memory");
}

// libffi works in the very memory where the callee's locals will be, and leaves zeros that would
// hide a sum that was never cleared. So it calls this, which soils the stack and passes on each
// integer register and enough stack words for any signature of ours.
#define WORDS(type)                                                                                \
    type a, type b, type c, type d, type e, type f, type g, type h, type i, type j, type k,        \
        type l, type m, type n, type o, type p, type q, type r

static void relay(WORDS(long))
{
    soil_stack();
    ((void (*)(WORDS(long)))callee)(WORDS());
    __asm__ volatile(""); // Not a tail call, which would put the callee above the garbage.
}

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void call_function(const Request *request, void *function, ffi_type **types, void **values,
                   int count, Reply *reply)
{
    ffi_cif signature;
    ffi_prep_cif(&signature, FFI_DEFAULT_ABI, count, &ffi_type_void, types);
    callee = function;
    garbage = request->garbage;
    allow_more_printing();
    begin_device_call(request);
    // malloc then fills each block with the complement of this byte.
    mallopt(M_PERTURB, request->timed || watch ? 0 : garbage ^ 0xff);
    if (watch)
        begin_watched_call(request);
    double start = cpu_seconds();

    ffi_call(&signature, FFI_FN(relay), NULL, values);

    reply->seconds = cpu_seconds() - start;
    if (watch)
        watch->end(reply);
    mallopt(M_PERTURB, 0);
    end_device_call(reply);
}

void serve_operator(const Request *request, void *function)
{
    ffi_type *types[MAX_ARGUMENTS];
    void *values[MAX_ARGUMENTS];
    Matrix matrices[MAX_ARGUMENTS];
    for (int i = 0; i < request->argument_count; i++) {
        const Argument *argument = &request->arguments[i];
        if (argument->passing == PASS_NUMBER || argument->passing == PASS_WINDOW) {
            bool is_number = argument->passing == PASS_NUMBER;
            types[i] = is_number ? &ffi_type_sint : &window_type;
            values[i] = is_number ? (void *)&argument->number : (void *)&argument->window;
            continue;
        }
        float *data = buffer_place(argument, request);
        matrices[i] = argument->transposed
                          ? transposed(gs_row_major(data, argument->cols, argument->rows))
                          : gs_row_major(data, argument->rows, argument->cols);
        types[i] = argument->passing == PASS_MATRIX ? &matrix_type : &ffi_type_pointer;
        values[i] = &matrices[i]; // A Matrix begins with its pointer.
    }
    Reply reply = {0};
    call_function(request, function, types, values, request->argument_count, &reply);
    buffers_verify();
    send_back(&reply, sizeof reply);
    buffers_return();
}
