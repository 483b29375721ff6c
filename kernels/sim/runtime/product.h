// The arithmetic of cuBLAS's products, done by the host's own.
#ifndef SIM_RUNTIME_PRODUCT_H
#define SIM_RUNTIME_PRODUCT_H

#include "../include/cublas_v2.h"
#include "copy.h"

// A column-major matrix as it is stored, before any transpose.
typedef struct {
    void *data;
    cudaDataType type;
    int rows, cols, leading;
    bool is_transposed;
} Operand;

typedef struct {
    Operand a, b, c;
    int k;
    cudaDataType scalar_type;
    const void *device_alpha, *device_beta; // if set, read when the product runs
    double alpha, beta;
} Product;

double read_number(const void *data, cudaDataType type, size_t index);

// Its columns.
Rows rows_of(const Operand *operand);

// Takes a Product.
void run_product(const void *work);

// Reports that the running call fails, and returns the status.
cublasStatus_t reject(cublasStatus_t status, const char *reason);

#endif
