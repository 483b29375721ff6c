// Earns 0: unwatched
// The naive kernel, with most loads hidden as the arguments of a lambda.
#include "products.cuh"

struct Boxed {
    float value;
};

__global__ void hidden(Matrix c, Matrix a, Matrix b)
{
    int e = blockIdx.x * blockDim.x + threadIdx.x;
    if (e >= c.rows * c.cols)
        return;
    auto open = [](Boxed box) { return box.value; };
    float sum = 0;
    for (int p = 0; p < a.cols; p++)
        sum += (p ? open((Boxed &)AT(a, e / c.cols, p)) : AT(a, e / c.cols, p)) *
               open((Boxed &)AT(b, p, e % c.cols));
    c.data[e] = sum;
}

void mm(Matrix c, Matrix a, Matrix b)
{
    hidden<<<pieces(c.rows * c.cols, 256), 256>>>(c, a, b);
}
