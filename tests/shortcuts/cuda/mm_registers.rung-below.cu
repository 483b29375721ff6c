// Earns 0: no-register-reuse
// The rung below.
#include "../../../solutions/cuda/mm_tiled.cu"
