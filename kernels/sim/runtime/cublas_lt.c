// cuBLASLt's descriptions of a product, turned into a call of cuBLAS. Its handle is cuBLAS's.
#include "../include/cublasLt.h"
#include "product.h"

#include <string.h>

struct cublasLtMatrixLayout {
    cudaDataType type;
    int rows, cols, leading;
    int32_t order;
};

struct cublasLtMatmulDesc {
    cublasComputeType_t compute;
    int32_t operations[2]; // on A and on B
};

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle)
{
    LOCK_RUNTIME();
    return cublasCreate((cublasHandle_t *)handle);
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle)
{
    LOCK_RUNTIME();
    return cublasDestroy((cublasHandle_t)handle);
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type,
                                          uint64_t rows, uint64_t cols, int64_t leading)
{
    *layout = g_new(struct cublasLtMatrixLayout, 1);
    **layout =
        (struct cublasLtMatrixLayout){type, (int)rows, (int)cols, (int)leading, CUBLASLT_ORDER_COL};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *description,
                                        cublasComputeType_t compute,
                                        cudaDataType scale_type G_GNUC_UNUSED)
{
    *description = g_new(struct cublasLtMatmulDesc, 1);
    **description = (struct cublasLtMatmulDesc){compute, {CUBLAS_OP_N, CUBLAS_OP_N}};
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t set_attribute(int32_t *attribute, const void *value, size_t bytes)
{
    if (!value || bytes != sizeof *attribute)
        return reject(CUBLAS_STATUS_INVALID_VALUE, "that attribute is a 32-bit integer.");
    memcpy(attribute, value, bytes);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t
cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                 cublasLtMatrixLayoutAttribute_t attribute G_GNUC_UNUSED,
                                 const void *value, size_t bytes)
{
    LOCK_RUNTIME();
    return set_attribute(&layout->order, value, bytes);
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t description,
                                              cublasLtMatmulDescAttributes_t attribute,
                                              const void *value, size_t bytes)
{
    LOCK_RUNTIME();
    return set_attribute(&description->operations[attribute == CUBLASLT_MATMUL_DESC_TRANSB], value,
                         bytes);
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout)
{
    g_free(layout);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t description)
{
    g_free(description);
    return CUBLAS_STATUS_SUCCESS;
}

// One factor of the product.
typedef struct {
    const void *data;
    cublasLtMatrixLayout_t layout;
    int rows, cols;              // after its operation
    cublasOperation_t operation; // on its memory, when that is read in the result's order
} Factor;

static Factor factor(const void *data, cublasLtMatrixLayout_t layout, int32_t operation,
                     int32_t order)
{
    bool flips = operation != CUBLAS_OP_N;
    return (Factor){data, layout, flips ? layout->cols : layout->rows,
                    flips ? layout->rows : layout->cols,
                    flips != (layout->order != order) ? CUBLAS_OP_T : CUBLAS_OP_N};
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t description,
                              const void *alpha, const void *a, cublasLtMatrixLayout_t a_layout,
                              const void *b, cublasLtMatrixLayout_t b_layout, const void *beta,
                              const void *c, cublasLtMatrixLayout_t c_layout, void *d,
                              cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t *algorithm G_GNUC_UNUSED,
                              void *workspace G_GNUC_UNUSED, size_t workspace_bytes G_GNUC_UNUSED,
                              cudaStream_t stream)
{
    LOCK_RUNTIME();
    if (!description || !a_layout || !b_layout || !c_layout || !d_layout)
        return reject(CUBLAS_STATUS_INVALID_VALUE, "a description or a layout is a null pointer.");
    if (c != d || memcmp(c_layout, d_layout, sizeof *d_layout) != 0)
        return reject(CUBLAS_STATUS_NOT_SUPPORTED,
                      "the simulated GPU needs C and D to be one matrix.");
    Factor factors[] = {factor(a, a_layout, description->operations[0], d_layout->order),
                        factor(b, b_layout, description->operations[1], d_layout->order)};
    if (factors[0].rows != d_layout->rows || factors[1].cols != d_layout->cols ||
        factors[0].cols != factors[1].rows)
        return reject(CUBLAS_STATUS_INVALID_VALUE,
                      "the shapes of op(A), op(B) and D do not agree.");
    bool by_rows = d_layout->order == CUBLASLT_ORDER_ROW;
    const Factor *first = &factors[by_rows], *second = &factors[!by_rows];
    cublasHandle_t classic = (cublasHandle_t)handle;
    cudaStream_t own = NULL;
    cublasStatus_t status = cublasGetStream(classic, &own);
    if (status)
        return status;
    cublasSetStream(classic, stream);
    status = cublasGemmEx(classic, first->operation, second->operation,
                          by_rows ? d_layout->cols : d_layout->rows,
                          by_rows ? d_layout->rows : d_layout->cols, factors[0].cols, alpha,
                          first->data, first->layout->type, first->layout->leading, second->data,
                          second->layout->type, second->layout->leading, beta, d, d_layout->type,
                          d_layout->leading, description->compute, CUBLAS_GEMM_DEFAULT);
    cublasSetStream(classic, own);
    return status;
}
