// Earns 0.5: spilled
// Patches that no card has the registers for.
#include "products.cuh"

void mm(Matrix c, Matrix a, Matrix b)
{
    LAUNCH(8, 192, patches<8, 24>);
}
