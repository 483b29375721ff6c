// Earns 0.5: idle-lanes
// Patches, in blocks of four threads.
#include "products.cuh"

void mm(Matrix c, Matrix a, Matrix b)
{
    LAUNCH(2, 8, patches<2, 4>);
}
