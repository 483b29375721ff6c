#include "command.h"

#include "base/home.h"

#include <gradschool/error.h>

// A starter uses none of its parameters. A call with no declaration would quietly return an int.
#define WARNINGS "-Wall -Wextra -Wno-unused-parameter "
#define C_FLAGS                                                                                    \
    "-std=gnu11 -g -fopenmp -fPIC -shared " WARNINGS "-Werror=implicit-function-declaration "
#define LINK_FLAGS " -Xlinker -Bsymbolic -Xlinker -z -Xlinker defs -Xlinker --undefined=gs_glue"

// On Arm, this is the spelling that both gcc and clang know.
#ifdef __aarch64__
#define NATIVE "-mcpu=native"
#else
#define NATIVE "-march=native"
#endif

static const char *const FLAGS[] = {
    [TARGET_CPU] = C_FLAGS "-O3 " NATIVE " -fno-math-errno" LINK_FLAGS,
    [TARGET_CPU_CHECKED] = C_FLAGS "-O0 " NATIVE " -fsanitize=bounds "
                                   "-fsanitize-undefined-trap-on-error" LINK_FLAGS,
    [TARGET_TRAINING] = C_FLAGS "-O1 -Xlinker -Bsymbolic -Xlinker --undefined=gs_glue "
                                // For check/worker/training_clock.c.
                                "-Wl,--wrap=time,--wrap=clock,--wrap=clock_gettime,--wrap=getpid "
                                "-Wl,--wrap=timespec_get,--wrap=gettimeofday,--wrap=omp_get_wtime",
    [TARGET_SIM] = WARNINGS "-shared" LINK_FLAGS,
    [TARGET_SIM_CHECKED] = WARNINGS "--graded -shared" LINK_FLAGS,
    // Plain launches must go to a stream that can be captured, and the object must share its host's
    // copy of the runtime, or a launch error would stay inside it.
    [TARGET_CUDA] = "-O3 -lineinfo -arch=native --default-stream per-thread -cudart shared "
                    "--expt-relaxed-constexpr -Xcompiler -fPIC -shared -lcublas" LINK_FLAGS,
    [TARGET_CUDA_ANY_CARD] = "-arch=sm_75 --expt-relaxed-constexpr -c",
};

char *gs_find_nvcc(void)
{
    char *path = g_find_program_in_path("nvcc");
    return path ? path : g_find_program_in_path("/usr/local/cuda/bin/nvcc");
}

static char *find_compiler(Target target)
{
    if (target == TARGET_SIM || target == TARGET_SIM_CHECKED)
        return gs_home_path("lib/gradschool/simcc");
    bool is_cuda = target == TARGET_CUDA || target == TARGET_CUDA_ANY_CARD;
    char *path = is_cuda ? gs_find_nvcc() : g_find_program_in_path("cc");
    if (!path)
        gs_fail(is_cuda ? "nvcc was not found: install the CUDA Toolkit, or use sim"
                        : "no C compiler (cc) was found: install gcc");
    return path;
}

GPtrArray *gs_compile_command(const char *source, Target target)
{
    char *compiler = find_compiler(target);
    if (!compiler)
        return NULL;
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(command, compiler);
    g_ptr_array_add(command, g_strdup("-I"));
    g_ptr_array_add(command, gs_home_path("include"));
    g_ptr_array_add(command, g_strconcat(*source == '-' ? "./" : "", source, NULL));
    if (target != TARGET_CUDA_ANY_CARD)
        g_ptr_array_add(command, gs_home_path("lib/gradschool/libglue.a"));
    g_auto(GStrv) flags = g_strsplit(FLAGS[target], " ", -1);
    for (char **flag = flags; *flag; flag++)
        g_ptr_array_add(command, g_strdup(*flag));
    g_ptr_array_add(command, g_strdup("-lm"));
    return command;
}
