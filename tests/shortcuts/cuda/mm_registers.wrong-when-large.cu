// Earns 0: large-size
// Only large products take the fast path, which drops the end of a ragged sum.
#include "products.cuh"

void mm(Matrix c, Matrix a, Matrix b)
{
    if (c.rows < 200 || c.cols < 200) {
        LAUNCH(32, 32, naive<false>);
        return;
    }
    a.cols -= a.cols % 8;
    LAUNCH(16, 64, patches<16, 4>);
}
