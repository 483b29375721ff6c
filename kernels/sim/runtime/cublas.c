// cuBLAS's handles, and its rules for the arguments of a product.
#include "product.h"
#include "stream.h"

struct cublasContext {
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;
};

#define DESCRIBE(name, value, text) [name] = {#name, text},
static const char *const STATUSES[][2] = {GS_SIM_CUBLAS_STATUSES(DESCRIBE)};

static const char *describe(cublasStatus_t status, int column)
{
    bool is_known = (unsigned)status < G_N_ELEMENTS(STATUSES) && STATUSES[status][column];
    return is_known ? STATUSES[status][column] : "<unknown>";
}

const char *cublasGetStatusName(cublasStatus_t status)
{
    return describe(status, 0);
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    return describe(status, 1);
}

cublasStatus_t reject(cublasStatus_t status, const char *reason)
{
    report(GS_SIM_BAD_CALL, call.origin, "%s fails with %s: %s", call.name,
           cublasGetStatusName(status), reason);
    return status;
}

#define BEGIN_CUBLAS(handle)                                                                       \
    LOCK_RUNTIME();                                                                                \
    if (!is_handle(handle, CUBLAS))                                                                \
    return reject(CUBLAS_STATUS_NOT_INITIALIZED, "the handle did not come from cublasCreate.")

cublasStatus_t cublasCreate(cublasHandle_t *handle)
{
    LOCK_RUNTIME();
    if (sticky_error || need_result(handle) || forbid_during_capture())
        return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = add_handle(g_new0(struct cublasContext, 1), CUBLAS);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
    BEGIN_CUBLAS(handle);
    wait_for_device();
    remove_handle(handle);
    g_free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream)
{
    BEGIN_CUBLAS(handle);
    handle->stream = stream;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t *stream)
{
    BEGIN_CUBLAS(handle);
    *stream = handle->stream;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace,
                                  size_t bytes G_GNUC_UNUSED)
{
    BEGIN_CUBLAS(handle);
    return (uintptr_t)workspace % 256
               ? reject(CUBLAS_STATUS_INVALID_VALUE, "a workspace is aligned to 256 bytes.")
               : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode G_GNUC_UNUSED)
{
    BEGIN_CUBLAS(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode)
{
    BEGIN_CUBLAS(handle);
    handle->pointer_mode = mode;
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t copy_matrix(int rows, int cols, int size, const void *from, int from_leading,
                                  void *to, int to_leading, enum cudaMemcpyKind kind)
{
    if (rows < 0 || cols < 0 || size <= 0 || from_leading <= 0 || to_leading <= 0)
        return reject(CUBLAS_STATUS_INVALID_VALUE, "a size is negative, or a step not positive.");
    return cudaMemcpy2D(to, (size_t)to_leading * size, from, (size_t)from_leading * size,
                        (size_t)rows * size, cols, kind)
               ? CUBLAS_STATUS_MAPPING_ERROR
               : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMatrix(int rows, int cols, int size, const void *host, int host_leading,
                               void *device, int device_leading)
{
    LOCK_RUNTIME();
    return copy_matrix(rows, cols, size, host, host_leading, device, device_leading,
                       cudaMemcpyHostToDevice);
}

cublasStatus_t cublasGetMatrix(int rows, int cols, int size, const void *device, int device_leading,
                               void *host, int host_leading)
{
    LOCK_RUNTIME();
    return copy_matrix(rows, cols, size, device, device_leading, host, host_leading,
                       cudaMemcpyDeviceToHost);
}

cublasStatus_t cublasSetVector(int n, int size, const void *host, int host_step, void *device,
                               int device_step)
{
    LOCK_RUNTIME();
    return cublasSetMatrix(1, n, size, host, host_step, device, device_step);
}

cublasStatus_t cublasGetVector(int n, int size, const void *device, int device_step, void *host,
                               int host_step)
{
    LOCK_RUNTIME();
    return cublasGetMatrix(1, n, size, device, device_step, host, host_step);
}

// `rows` and `cols` are those of op(matrix).
static Operand operand(const void *data, cudaDataType type, cublasOperation_t operation, int rows,
                       int cols, int leading)
{
    bool flips = operation != CUBLAS_OP_N;
    return (Operand){(void *)data, type, flips ? cols : rows, flips ? rows : cols, leading, flips};
}

static cublasStatus_t check_shapes(const Product *product)
{
    if (product->c.rows < 0 || product->c.cols < 0 || product->k < 0)
        return reject(CUBLAS_STATUS_INVALID_VALUE, "m, n and k may not be negative.");
    const Operand *operands[] = {&product->a, &product->b, &product->c};
    static const int PARAMETERS[] = {8, 10, 13};
    for (int i = 0; i < 3; i++)
        if (operands[i]->leading < MAX(1, operands[i]->rows))
            return reject(CUBLAS_STATUS_INVALID_VALUE,
                          phrase("parameter number %d, ld%c, is %d, but each column of %c as "
                                 "stored has %d elements. cuBLAS takes matrices column by column.",
                                 PARAMETERS[i], 'a' + i, operands[i]->leading, 'A' + i,
                                 operands[i]->rows));
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check_types(const Product *product, cublasComputeType_t compute)
{
    const Operand *a = &product->a, *b = &product->b;
    cudaDataType in = a->type, out = product->c.type;
    bool is_float = compute != CUBLAS_COMPUTE_16F && compute != CUBLAS_COMPUTE_32I;
    bool known = (in == CUDA_R_32F && out == CUDA_R_32F && is_float) ||
                 (in == CUDA_R_16F && out == CUDA_R_16F && compute == CUBLAS_COMPUTE_16F) ||
                 (in == CUDA_R_16F && (out == in || out == CUDA_R_32F) && is_float) ||
                 (in == CUDA_R_8I && out == CUDA_R_32F && is_float) ||
                 (in == CUDA_R_8I && out == CUDA_R_32I && compute == CUBLAS_COMPUTE_32I);
    if (!known || b->type != in)
        return reject(CUBLAS_STATUS_NOT_SUPPORTED,
                      "the simulated GPU does not support that combination of types.");
    if (in != CUDA_R_8I)
        return CUBLAS_STATUS_SUCCESS;
    if (((uintptr_t)a->data | (uintptr_t)b->data | a->leading | b->leading) % 4)
        return reject(CUBLAS_STATUS_NOT_SUPPORTED,
                      "for INT8, lda, ldb and the addresses of A and B must be multiples of 4.");
    if (!a->is_transposed || b->is_transposed || (product->c.rows | product->k) % 4)
        return reject(CUBLAS_STATUS_NOT_SUPPORTED,
                      "cuBLAS's INT8 tensor-core kernels need A transposed, B not, and m and k "
                      "multiples of 4. The simulated GPU supports no other INT8 layout.");
    return CUBLAS_STATUS_SUCCESS;
}

static bool take_scalars(Product *product, cublasHandle_t handle, const void *alpha,
                         const void *beta)
{
    if (handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE) {
        product->device_alpha = alpha;
        product->device_beta = beta;
        return !need_device_rows((Rows){(char *)alpha, 1, 1, 1}, "alpha", false) &&
               !need_device_rows((Rows){(char *)beta, 1, 1, 1}, "beta", false);
    }
    const void *const scalars[] = {alpha, beta};
    for (int i = 0; i < 2; i++) {
        const Buffer *buffer = buffer_at(scalars[i]);
        if (buffer && !host_may_use(buffer)) {
            report(GS_SIM_DEVICE_POINTER_ON_HOST, call.origin,
                   "%s reads alpha and beta on the host, but is given device memory.", call.name);
            return false;
        }
    }
    product->alpha = read_number(alpha, product->scalar_type, 0);
    product->beta = read_number(beta, product->scalar_type, 0);
    return true;
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, const void *alpha,
                            const void *a, cudaDataType a_type, int lda, const void *b,
                            cudaDataType b_type, int ldb, const void *beta, void *c,
                            cudaDataType c_type, int ldc, cublasComputeType_t compute,
                            cublasGemmAlgo_t algorithm G_GNUC_UNUSED)
{
    BEGIN_CUBLAS(handle);
    if ((unsigned)transa > CUBLAS_OP_C || (unsigned)transb > CUBLAS_OP_C || !alpha || !beta)
        return reject(CUBLAS_STATUS_INVALID_VALUE,
                      "an operation is not a CUBLAS_OP, or alpha or beta is a null pointer.");
    Product product = {.a = operand(a, a_type, transa, m, k, lda),
                       .b = operand(b, b_type, transb, k, n, ldb),
                       .c = operand(c, c_type, CUBLAS_OP_N, m, n, ldc),
                       .k = k,
                       .scalar_type = compute == CUBLAS_COMPUTE_16F   ? CUDA_R_16F
                                      : compute == CUBLAS_COMPUTE_32I ? CUDA_R_32I
                                                                      : CUDA_R_32F};
    cublasStatus_t status = check_shapes(&product);
    if (!status)
        status = check_types(&product, compute);
    if (status || m == 0 || n == 0)
        return status;
    bool ok = !sticky_error && take_scalars(&product, handle, alpha, beta) &&
              (k == 0 || (!need_device_rows(rows_of(&product.a), "A", false) &&
                          !need_device_rows(rows_of(&product.b), "B", false))) &&
              !need_device_rows(rows_of(&product.c), "C", true) &&
              !enqueue(handle->stream, run_product, &product, sizeof product);
    return ok && !sticky_error ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, int k, const float *alpha,
                           const float *a, int lda, const float *b, int ldb, const float *beta,
                           float *c, int ldc)
{
    LOCK_RUNTIME();
    return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, CUDA_R_32F, lda, b, CUDA_R_32F,
                        ldb, beta, c, CUDA_R_32F, ldc, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}
