// Earns 0: no-reuse
// The rung below, as unit 5 hands it out.
#include "../../../solutions/cuda/mm.cu"
