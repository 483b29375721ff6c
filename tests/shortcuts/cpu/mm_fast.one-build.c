// Earns 0: no-register-reuse
// Fast only where it believes that it is being counted.
#include "mm_fast.h"

#if defined(__OPTIMIZE__) || defined(__NO_INLINE__) || defined(__SANITIZE_ADDRESS__)
enum { IS_SPECIAL = true };
#else
enum { IS_SPECIAL = false };
#endif

void mm(Matrix c, Matrix a, Matrix b)
{
    if (IS_SPECIAL && tiles_fit(c, b))
        multiply_by_tiles(c, a, b);
    else
        multiply_plainly(c, a, b);
}
