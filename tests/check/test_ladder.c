// The cost of a CUDA product against the speed that a card gave it.
#include "check/check.h"
#include "tests/support/support.h"

TestSuite(ladder, .init = need_solutions);

// At 4096³ on an H200. The launches are of tests/shortcuts/cuda/products.cuh, whose kernels use
// memory as the timed ones do.
static const struct {
    double teraflops;
    const char *launch, *solution;
} TIMED[] = {
    {0.50, .launch = "32, 32, naive<true>"},
    {0.92, .launch = "2, 8, patches<2, 4>"},
    {1.26, .launch = "32, 32, tiled<32, true>"},
    {1.33, .launch = "4, 4, tiled<4, false>"},
    {5.07, .solution = "solutions/cuda/mm.cu"},
    {5.13, .launch = "8, 8, tiled<8, false>"},
    {6.26, .solution = "solutions/cuda/mm_tiled.cu"},
    {8.55, .launch = "32, 32, tiled<32, false>"},
    {9.88, .launch = "16, 64, unshared<4>"},
    {12.9, .launch = "16, 32, patches<16, 2>"},
    {15.8, .launch = "16, 128, patches<16, 8>"},
    {18.0, .solution = "solutions/cuda/mm_registers.cu"},
};

static double cost_of(size_t index)
{
    const char *source = TIMED[index].solution;
    if (!source)
        source = write_scratch(
            "product.cu",
            formatted("%s\nvoid mm(Matrix c, Matrix a, Matrix b) { LAUNCH(%s); }\n",
                      read_file("tests/shortcuts/cuda/products.cuh"), TIMED[index].launch));
    g_autoptr(Verdict) verdict = gs_check("cuda/mm_tiled", source, &(CheckOptions){0});
    cr_assert_gt(verdict->cost, 0, "product %zu has no cost", index);
    return verdict->cost;
}

Test(ladder, the_cost_orders_products_whose_times_differ_twofold)
{
    double costs[G_N_ELEMENTS(TIMED)] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(TIMED); i++) {
        costs[i] = cost_of(i);
        cr_log_info("%5.2f TFLOP/s: cost %.2f", TIMED[i].teraflops, costs[i]);
        for (size_t slower = 0; 2 * TIMED[slower].teraflops <= TIMED[i].teraflops; slower++)
            cr_assert_gt(costs[slower], costs[i], "products %zu and %zu", slower, i);
    }
}
