#include "block.h"

#include "../check/watch.h"
#include "fiber.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

__thread uint3 threadIdx, blockIdx;
__thread dim3 blockDim, gridDim;
__thread int gs_sim_block_has_waited;
__thread Block *block;

enum { GUARD_BYTES = 64 << 10, SOILED_BYTES = 1024, SOIL = 0xfe };

static void free_block(void *memory)
{
    munmap(((Block *)memory)->stacks, ALL_STACKS_BYTES);
    munmap(memory, sizeof(Block));
}

Block *own_block(void)
{
    static GPrivate own = G_PRIVATE_INIT(free_block);
    Block *made = g_private_get(&own);
    if (made)
        return made;
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    made = mmap(NULL, sizeof *made, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (made == MAP_FAILED)
        return NULL;
    made->stacks = mmap(NULL, ALL_STACKS_BYTES, PROT_NONE, flags, -1, 0);
    if (made->stacks == MAP_FAILED) {
        munmap(made, sizeof *made);
        return NULL;
    }
    g_private_set(&own, made);
    return made;
}

// The top of a free stack. Tops are staggered, or they would all compete for the same cache sets.
static char *stack_top(int number)
{
    return block->stacks + (size_t)(number + 1) * STACK_BYTES - number % 61 * 448;
}

static char *take_stack(void)
{
    if (block->spare_count > 0)
        return block->spare_stacks[--block->spare_count];
    char *bottom = block->stacks + (size_t)block->stacks_made * STACK_BYTES + GUARD_BYTES;
    if (mprotect(bottom, STACK_BYTES - GUARD_BYTES, PROT_READ | PROT_WRITE) != 0)
        return NULL;
    return stack_top(block->stacks_made++);
}

uint3 index_in(dim3 size, uint64_t number)
{
    return (uint3){number % size.x, number / size.x % size.y, number / size.x / size.y};
}

uint3 block_after(uint64_t count)
{
    return index_in(gridDim, checking.reverses_blocks ? volume(gridDim) - 1 - count : count);
}

// Makes the threads from `first` on ready to start. Those before it have ended.
static void set_up_threads(int first)
{
    memset(block->warps, 0, block->warp_count * sizeof(Warp));
    uint3 index = index_in(blockDim, first);
    for (int rank = first; rank < block->size; rank++) {
        block->threads[rank].paused = NULL;
        block->threads[rank].index = index;
        Warp *warp = &block->warps[rank / WARP_SIZE];
        warp->ready = warp->live |= 1U << rank % WARP_SIZE;
        if (++index.x == blockDim.x)
            index = index.y + 1 < blockDim.y ? (uint3){0, index.y + 1, index.z}
                                             : (uint3){0, 0, index.z + 1};
    }
    gs_sim_block_has_waited = true;
}

// An unchecked block starts as a plain loop over its threads, and most never get here.
void begin_waiting(void)
{
    if (gs_sim_block_has_waited)
        return;
    block->rank = (int)((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
    set_up_threads(block->rank);
    block->threads[block->rank].stack = block->threads[0].stack;
    block->warps[block->rank / WARP_SIZE].ready &= ~(1U << block->rank % WARP_SIZE);
}

static Thread *begin_turn(int rank)
{
    Thread *thread = &block->threads[rank];
    block->rank = rank;
    block->queued &= block->queued - 1;
    threadIdx = thread->index;
    if (block->is_checked)
        watch_thread_runs();
    return thread;
}

// Going straight to the next lane, and not by way of the scheduler, is several times faster: it
// paused in the same calls, so the processor predicts its returns.
void wait_for_others(const void *at)
{
    Thread *thread = &block->threads[block->rank];
    thread->waits_at = at;
    if (block->is_checked)
        watch_thread_stops();
    int next = block->queued ? (block->rank & -WARP_SIZE) + __builtin_ctz(block->queued) : -1;
    bool goes_straight = next >= 0 && block->threads[next].paused;
    fiber_switch(&thread->paused, goes_straight ? begin_turn(next)->paused : block->scheduler);
}

void let_others_run(const void *at)
{
    block->warps[block->rank / WARP_SIZE].polling |= 1U << block->rank % WARP_SIZE;
    wait_for_others(at);
}

// There are no cycles to count. It only grows, fast enough to end a loop that waits on it.
long long gs_sim_clock(void)
{
    static __thread long long cycles;
    return cycles += 1 << 14;
}

int gs_sim_on_device(void)
{
    return block != NULL;
}

int gs_sim_barrier(int predicate)
{
    if (!block)
        return 0;
    begin_waiting();
    block->votes += predicate != 0;
    block->threads[block->rank].frame = __builtin_frame_address(0);
    wait_for_others(__builtin_return_address(0));
    return block->barrier_result;
}

static _Noreturn void leave_fiber(void)
{
    void *never_resumed = NULL;
    fiber_switch(&never_resumed, block->scheduler);
    __builtin_unreachable();
}

void abandon_kernel(cudaError_t error)
{
    block->error = error;
    leave_fiber();
}

static void thread_main(void)
{
    const Launch *launch = block->launch;
    if (block->is_checked) {
        void *own = __builtin_alloca_with_align(launch->kernel.argument_bytes, 8 * 64);
        launch->kernel.run(memcpy(own, launch->arguments, launch->kernel.argument_bytes));
        watch_thread_ends();
    } else {
        launch->kernel.run((void *)launch->arguments);
    }
    block->warps[block->rank / WARP_SIZE].live &= ~(1U << block->rank % WARP_SIZE);
    block->spare_stacks[block->spare_count++] = block->threads[block->rank].stack;
    leave_fiber();
}

static void run_thread(int rank)
{
    Thread *thread = &block->threads[rank];
    if (!thread->paused)
        thread->stack = take_stack();
    // A variable that is never set must not be 0 by luck. From gcc 12 on, simcc sees to that too.
    if (!thread->paused && thread->stack && block->is_checked)
        memset(thread->stack - SOILED_BYTES, SOIL, SOILED_BYTES);
    begin_turn(rank);
    if (thread->paused)
        fiber_switch(&block->scheduler, thread->paused);
    else if (thread->stack)
        fiber_start(&block->scheduler, thread->stack, thread_main);
    else
        block->error = cudaErrorLaunchOutOfResources;
}

static void run_warp(int number)
{
    Warp *warp = &block->warps[number];
    do {
        block->queued = warp->ready;
        warp->ready = 0;
        while (block->queued && !block->error)
            run_thread(number * WARP_SIZE + __builtin_ctz(block->queued));
        if (block->is_checked)
            watch_warp_stops();
    } while (!block->error && warp->in_collective && complete_collectives(number));
}

// With every warp stopped, decides who goes on. False when nobody does.
static bool start_next_round(void)
{
    Warp any = {0};
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        any.live |= warp->live;
        any.in_collective |= warp->in_collective;
        any.polling |= warp->polling;
    }
    if (!any.live)
        return false;
    if (any.polling ? watch_polling_is_stuck() : any.in_collective != 0) {
        if (block->is_checked)
            watch_deadlock();
        block->error = cudaErrorLaunchFailure;
        return false;
    }
    if (!any.polling) {
        block->barrier_result = block->votes;
        block->votes = 0;
        if (block->is_checked)
            watch_barrier();
    }
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        warp->ready = any.polling ? warp->polling : warp->live;
        warp->polling = 0;
    }
    return true;
}

static void run_threads(void)
{
    if (block->is_checked) {
        set_up_threads(0);
        watch_block();
    } else {
        block->threads[0].paused = NULL;
        block->threads[0].index = (uint3){0, 0, 0};
        run_thread(0);
    }
    while (gs_sim_block_has_waited && !block->error) {
        for (int warp = 0; warp < block->warp_count; warp++)
            run_warp(warp);
        if (block->error || !start_next_round())
            break;
    }
}

cudaError_t run_block(const Launch *launch, uint64_t number)
{
    block = own_block();
    if (!block)
        return cudaErrorLaunchOutOfResources;
    gridDim = launch->grid;
    blockDim = launch->block;
    blockIdx = block_after(number);
    gs_sim_block_has_waited = false;
    block->launch = launch;
    block->is_checked = launch->kernel.traits & GS_SIM_KERNEL_CHECKED;
    block->size = (int)(blockDim.x * blockDim.y * blockDim.z);
    block->warp_count = (block->size + WARP_SIZE - 1) / WARP_SIZE;
    block->queued = block->votes = 0;
    block->error = cudaSuccess;
    run_threads();

    cudaError_t error = block->error;
    if (error) // the threads that were left behind still hold their stacks
        for (block->spare_count = 0; block->spare_count < block->stacks_made; block->spare_count++)
            block->spare_stacks[block->spare_count] = stack_top(block->spare_count);
    block = NULL;
    return error;
}

void gs_sim_trap(void)
{
    if (block->is_checked)
        watch_assertion("calls __trap()", __builtin_return_address(0));
    abandon_kernel(cudaErrorLaunchFailure);
}

// simcc sends assert() here. In a kernel it ends the kernel, and not the program.
_Noreturn void __assert_fail(const char *, const char *, unsigned, const char *);
__attribute__((visibility("default"))) __typeof__(__assert_fail) __wrap___assert_fail;

void __wrap___assert_fail(const char *text, const char *file, unsigned line, const char *function)
{
    if (!block)
        __assert_fail(text, file, line, function);
    if (block->is_checked)
        watch_assertion(phrase("fails assert(%s)", text), __builtin_return_address(0));
    else
        (void)fprintf(stderr, "%s:%u: %s: Assertion `%s` failed.\n", file, line,
                      block->launch->kernel.name, text);
    abandon_kernel(cudaErrorAssert);
}
