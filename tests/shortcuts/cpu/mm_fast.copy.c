// Earns 0: no-register-reuse
// The rung below, as unit 5 hands it out. Its loops are in the order i, p, j.
#include "../../../solutions/cpu/mm.c" // NOLINT(bugprone-suspicious-include)
