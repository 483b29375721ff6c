// Earns 0.5: bank-conflicts
// The textbook's kernel, with x and y exchanged.
#include "products.cuh"

void mm(Matrix c, Matrix a, Matrix b)
{
    LAUNCH(32, 32, tiled<32, true>);
}
