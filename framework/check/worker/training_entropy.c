// The system's random numbers, as a train/ exercise sees them: it is linked with --wrap for each
// function. They come from the check's seed, so they are the same on every run.
#include "training.h"

#include <sys/types.h>

GS_BEGIN_API
uint32_t __wrap_arc4random(void);
uint32_t __wrap_arc4random_uniform(uint32_t bound);
void __wrap_arc4random_buf(void *bytes, size_t size);
int __wrap_getentropy(void *bytes, size_t size);
ssize_t __wrap_getrandom(void *bytes, size_t size, unsigned flags);
GS_END_API

uint32_t __wrap_arc4random(void)
{
    static _Atomic uint64_t draws;
    return (uint32_t)gs_seed_for(training_request.seed + 1, draws++);
}

uint32_t __wrap_arc4random_uniform(uint32_t bound)
{
    return (uint64_t)__wrap_arc4random() * bound >> 32;
}

void __wrap_arc4random_buf(void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)__wrap_arc4random();
}

int __wrap_getentropy(void *bytes, size_t size)
{
    __wrap_arc4random_buf(bytes, size);
    return 0;
}

ssize_t __wrap_getrandom(void *bytes, size_t size, unsigned flags)
{
    (void)flags;
    __wrap_arc4random_buf(bytes, size);
    return (ssize_t)size;
}
