// The seam between the library and the functions that students write.
#ifndef AUTOGRAD_BACKEND_H
#define AUTOGRAD_BACKEND_H

#include <gradschool/backend.h>

#include "device.h"
#include "functions.h"

// A function that is ready to be called.
typedef struct {
    void (*address)(void);
    const char *name;     // "relu_forward"
    const char *exercise; // "cpu/relu"
} Callee;

struct Backend {
    Device *device;
    BackendChoices choices;
    // Loads a function if need be; NULL, with the reason, if it cannot be had.
    const Callee *(*find)(Backend *backend, FunctionId function);
    // The op set's backprop takes the place of the library's walk along the tape.
    bool has_engine;
    // The op set has the functions of fused.h. Only builtin does, and it has no engine.
    bool has_fused;
    // Each call waits for its kernels, so that a fault is laid at the right function's door.
    bool waits;
    // Why the functions loaded so far cannot be captured in a CUDA graph, or NULL.
    const char *uncapturable;
};

// Calls a function of the op set. It is false, with a message, if the function is missing, reaches
// TODO(), or makes a launch that fails.
#define GS_CALL(backend, function, ...)                                                            \
    __extension__({                                                                                \
        const Callee *caller_ = gs_running();                                                      \
        const Callee *callee_ = gs_enter(backend, FUNCTION_##function);                            \
        if (callee_)                                                                               \
            ((__typeof__(&(function)))callee_->address)(__VA_ARGS__);                              \
        gs_leave(backend, callee_, caller_);                                                       \
    })

const Callee *gs_enter(Backend *backend, FunctionId function);
bool gs_leave(Backend *backend, const Callee *callee, const Callee *caller);

// The function that this thread is in, for reporting a crash; and the last one that it left.
const Callee *gs_running(void);
const Callee *gs_last_called(void);

// What TODO() calls; and whether it did so during this thread's last GS_CALL.
void gs_note_todo(const char *function, int line);
bool gs_reached_todo(void);

// What engine/backprop is given, for the op set to pass on.
Gradient *gs_gradient_one(void);
Gradient *gs_gradient_for_parent(const Node *node, int slot);
void gs_gradient_add(Gradient *sum, const Gradient *term);

#endif
