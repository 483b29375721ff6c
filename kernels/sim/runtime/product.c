#include "product.h"

#include "../check/border.h"
#include "../check/shadow.h"
#include "../include/gs_sim_half.h"
#include "kernels/cpu/gemm.h"

#include <stdio.h>

static inline double number_at(const void *data, cudaDataType type, size_t index)
{
    switch (type) {
    case CUDA_R_16F:
        return gs_sim_half_to_float(((const uint16_t *)data)[index]);
    case CUDA_R_8I:
        return ((const int8_t *)data)[index];
    case CUDA_R_32I:
        return ((const int32_t *)data)[index];
    default:
        return ((const float *)data)[index];
    }
}

double read_number(const void *data, cudaDataType type, size_t index)
{
    return number_at(data, type, index);
}

static void write_number(void *data, cudaDataType type, size_t index, double value)
{
    if (type == CUDA_R_16F)
        ((uint16_t *)data)[index] = gs_sim_float_to_half((float)value);
    else if (type == CUDA_R_32I)
        ((int32_t *)data)[index] = (int32_t)(int64_t)value;
    else
        ((float *)data)[index] = (float)value;
}

Rows rows_of(const Operand *operand)
{
    size_t size = operand->type == CUDA_R_8I ? 1 : operand->type == CUDA_R_16F ? 2 : 4;
    return (Rows){operand->data, operand->leading * size, operand->rows * size, operand->cols};
}

// The host's product is row-major, so it is asked for cᵀ = op(b)ᵀ op(a)ᵀ.
static bool multiply(const Operand *a, const Operand *b, const Operand *c, int k, float alpha,
                     float beta)
{
    return gs_host_gemm(b->is_transposed, a->is_transposed, c->cols, c->rows, k, alpha, b->data,
                        b->leading, a->data, a->leading, beta, c->data, c->leading);
}

// A copy in floats of the `count` terms of each sum from `first` on. The caller frees its data.
static Operand widened(const Operand *operand, bool sums_along_rows, int first, int count)
{
    Operand wide = *operand;
    *(sums_along_rows ? &wide.rows : &wide.cols) = count;
    size_t start = sums_along_rows ? (size_t)first : (size_t)first * operand->leading;
    float *data = g_new(float, (size_t)wide.rows *wide.cols);
    for (size_t col = 0; col < (size_t)wide.cols; col++)
        for (int row = 0; row < wide.rows; row++)
            data[col * wide.rows + row] = (float)number_at(operand->data, operand->type,
                                                           start + col * operand->leading + row);
    wide.data = data;
    wide.leading = wide.rows;
    return wide;
}

// A float holds any sum of 1024 products of bytes exactly, so INT8 loses nothing.
static bool multiply_widened(const Product *product, double alpha, double beta)
{
    enum { TERMS = 1024 };
    const Operand *c = &product->c;
    size_t count = (size_t)c->rows * c->cols;
    g_autofree double *sums = g_new0(double, count);
    g_autofree float *part = g_new(float, count);
    const Operand wide = {part, CUDA_R_32F, c->rows, c->cols, c->rows, false};
    bool ok = true;
    for (int first = 0; ok && alpha != 0 && first < product->k; first += TERMS) {
        int terms = MIN(TERMS, product->k - first);
        Operand a = widened(&product->a, product->a.is_transposed, first, terms);
        Operand b = widened(&product->b, !product->b.is_transposed, first, terms);
        ok = multiply(&a, &b, &wide, terms, 1, 0);
        for (size_t i = 0; ok && i < count; i++)
            sums[i] += part[i];
        g_free(a.data);
        g_free(b.data);
    }
    for (size_t col = 0; col < (size_t)c->cols; col++) {
        for (int row = 0; row < c->rows; row++) {
            size_t at = col * c->leading + row;
            double kept = beta == 0 ? 0 : beta * number_at(c->data, c->type, at);
            write_number(c->data, c->type, at, alpha * sums[col * c->rows + row] + kept);
        }
    }
    return ok;
}

static void read_operand(const Operand *operand, const char *why)
{
    const Rows rows = rows_of(operand);
    const Buffer *buffer = checking.in_call ? buffer_at(rows.start) : NULL;
    for (size_t row = 0; buffer && buffer->written && row < rows.height; row++) {
        if (!is_all_written(buffer, rows.start + row * rows.pitch, rows.width)) {
            report(GS_SIM_UNINITIALISED, call.origin,
                   "%s reads elements of %s that nothing has written%s.", call.name,
                   name_of(buffer), why);
            break;
        }
    }
    use_rows(rows, false);
}

void run_product(const void *work)
{
    const Product *product = work;
    checking.counters.cublas_calls++;
    if (checking.skips_kernels)
        return;
    const Operand *c = &product->c;
    checking.counters.cublas_multiply_adds += (uint64_t)c->rows * c->cols * product->k;
    note_results(buffer_at(c->data), rows_of(c).width * c->cols);
    open_border();
    double alpha = product->alpha, beta = product->beta;
    if (product->device_alpha) {
        alpha = number_at(product->device_alpha, product->scalar_type, 0);
        beta = number_at(product->device_beta, product->scalar_type, 0);
    }
    if (product->k > 0) {
        read_operand(&product->a, "");
        read_operand(&product->b, "");
    }
    if (beta != 0)
        read_operand(&product->c, ": with a beta that is not 0, it adds to what C held");
    use_rows(rows_of(&product->c), true);
    bool ok =
        product->a.type == CUDA_R_32F && product->k > 0
            ? multiply(&product->a, &product->b, &product->c, product->k, (float)alpha, (float)beta)
            : multiply_widened(product, alpha, beta);
    close_border();
    if (!ok) {
        (void)fprintf(stderr, "%s: %s\n", call.name, GS_GEMM_FAILURE);
        sticky_error = cudaErrorLaunchFailure;
    }
}
