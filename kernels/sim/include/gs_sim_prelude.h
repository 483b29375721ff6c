// simcc includes this first. Its name is not one that a Toolkit on the include path could have.
#pragma GCC system_header
#include "cuda_runtime.h"
typedef int gs_sim_end_of_prelude;
