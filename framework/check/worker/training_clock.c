// The clocks that a train/ exercise sees: it is linked with --wrap for each. They go by the work
// that has been charged, so a seed or a deadline that is taken from one is the same on every run.
#include "training.h"

#include <sys/time.h>
#include <time.h>

GS_BEGIN_API
time_t __wrap_time(time_t *result);
clock_t __wrap_clock(void);
int __wrap_clock_gettime(clockid_t clock, struct timespec *result);
int __wrap_timespec_get(struct timespec *result, int base);
int __wrap_gettimeofday(struct timeval *result, void *zone);
double __wrap_omp_get_wtime(void);
pid_t __wrap_getpid(void);
GS_END_API

// About what one core does. Each reading takes a moment too, so that a loop which only waits ends.
static const double OPERATIONS_PER_SECOND = 6e10, SECONDS_PER_READING = 1e-6;

double __wrap_omp_get_wtime(void)
{
    static _Atomic long readings;
    return training_reply.operations / OPERATIONS_PER_SECOND +
           (double)++readings * SECONDS_PER_READING;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *result)
{
    (void)clock;
    double seconds = __wrap_omp_get_wtime();
    result->tv_sec = (time_t)seconds;
    result->tv_nsec = (long)(1e9 * (seconds - (double)result->tv_sec));
    return 0;
}

int __wrap_timespec_get(struct timespec *result, int base)
{
    __wrap_clock_gettime(CLOCK_REALTIME, result);
    return base;
}

int __wrap_gettimeofday(struct timeval *result, void *zone)
{
    (void)zone;
    struct timespec now;
    __wrap_clock_gettime(CLOCK_REALTIME, &now);
    TIMESPEC_TO_TIMEVAL(result, &now);
    return 0;
}

time_t __wrap_time(time_t *result)
{
    time_t now = (time_t)__wrap_omp_get_wtime();
    if (result)
        *result = now;
    return now;
}

clock_t __wrap_clock(void)
{
    return (clock_t)(__wrap_omp_get_wtime() * CLOCKS_PER_SEC);
}

pid_t __wrap_getpid(void)
{
    return 2;
}
