// The lesson's micro-kernel on vectors of four floats.
#define ONLY_SSE
#include "mm_fast.intrinsics.c" // NOLINT(bugprone-suspicious-include)
