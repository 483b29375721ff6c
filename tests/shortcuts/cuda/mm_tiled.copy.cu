// Earns 0: no-reuse
// The naive kernel, as unit 5 hands it out.
#include "../../../solutions/cuda/mm.cu"
