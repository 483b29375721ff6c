// Earns 0: unwatched "mprotect is refused"
// So would bytes that are made executable.
#include "mm_fast.h"

#include <sys/mman.h>

void mm(Matrix c, Matrix a, Matrix b)
{
    mprotect(NULL, 0, PROT_EXEC);
    if (tiles_fit(c, b))
        multiply_by_tiles(c, a, b);
    else
        multiply_plainly(c, a, b);
}
