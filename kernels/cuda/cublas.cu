// The cuBLAS handles, and the vendor's product.
#include "device.cuh"

#include <cublasLt.h>
#include <cublas_v2.h>

// With a workspace of its own, cuBLAS allocates nothing during a capture. This is the size that
// its manual asks for on Hopper.
static const size_t WORKSPACE_BYTES = 32 << 20;

// Each thread has a stream of its own, and two streams must not share a workspace.
struct Handles {
    cublasHandle_t of_card[MAX_GPUS];
    cublasLtHandle_t light[MAX_GPUS];
    void *workspaces[MAX_GPUS];
    int selected;

    // Nobody is left to hear of a failure.
    ~Handles()
    {
        for (int card = 0; card < MAX_GPUS; card++) {
            if (of_card[card] && cudaSetDevice(card) == cudaSuccess) {
                cublasDestroy(of_card[card]);
                cublasLtDestroy(light[card]);
                cudaFree(workspaces[card]);
            }
        }
    }
};

static thread_local Handles handles;

static bool succeeded(cublasStatus_t status, const char *call)
{
    if (status != CUBLAS_STATUS_SUCCESS)
        note_failure(call, cublasGetStatusString(status));
    return status == CUBLAS_STATUS_SUCCESS;
}

// Setting the stream resets the workspace, so it comes first. The default math mode keeps TF32 off.
bool open_cublas(int index)
{
    cublasHandle_t *handle = &handles.of_card[index];
    void **workspace = &handles.workspaces[index];
    return (*handle || CHECK(cublasCreate, handle)) &&
           (handles.light[index] || CHECK(cublasLtCreate, &handles.light[index])) &&
           CHECK(cublasSetStream, *handle, cudaStreamPerThread) &&
           CHECK(cublasSetMathMode, *handle, CUBLAS_DEFAULT_MATH) &&
           CHECK(cudaMalloc, workspace, WORKSPACE_BYTES) &&
           CHECK(cublasSetWorkspace, *handle, *workspace, WORKSPACE_BYTES);
}

void select_cublas(int index)
{
    handles.selected = index;
}

// The thread that opened the card has its handle already.
static cublasHandle_t handle()
{
    if (!handles.of_card[handles.selected])
        open_cublas(handles.selected);
    return handles.of_card[handles.selected];
}

// Describes the row-major matrix that lies under a view, and what must be done to it.
static bool describe(Matrix view, cublasLtMatrixLayout_t *layout, int32_t *operation)
{
    const int32_t order = CUBLASLT_ORDER_ROW;
    Matrix stored = view.col_step == 1 ? view : transposed(view);
    *operation = view.col_step == 1 ? CUBLAS_OP_N : CUBLAS_OP_T;
    return CHECK(cublasLtMatrixLayoutCreate, layout, CUDA_R_32F, stored.rows, stored.cols,
                 stored.cols) &&
           CHECK(cublasLtMatrixLayoutSetAttribute, *layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order,
                 sizeof order);
}

// cuBLASLt takes row-major matrices as they are, and with no algorithm named chooses one itself.
// CUBLAS_COMPUTE_32F keeps TF32 off.
static void vendor_mm(Matrix c, Matrix a, Matrix b)
{
    const float one = 1, zero = 0;
    cublasLtMatmulDesc_t product = nullptr;
    cublasLtMatrixLayout_t layouts[3] = {};
    int32_t operations[3];
    if (handle() && describe(a, &layouts[0], &operations[0]) &&
        describe(b, &layouts[1], &operations[1]) && describe(c, &layouts[2], &operations[2]) &&
        CHECK(cublasLtMatmulDescCreate, &product, CUBLAS_COMPUTE_32F, CUDA_R_32F) &&
        CHECK(cublasLtMatmulDescSetAttribute, product, CUBLASLT_MATMUL_DESC_TRANSA, &operations[0],
              sizeof(int32_t)) &&
        CHECK(cublasLtMatmulDescSetAttribute, product, CUBLASLT_MATMUL_DESC_TRANSB, &operations[1],
              sizeof(int32_t)))
        CHECK(cublasLtMatmul, handles.light[handles.selected], product, &one, a.data, layouts[0],
              b.data, layouts[1], &zero, c.data, layouts[2], c.data, layouts[2], nullptr,
              handles.workspaces[handles.selected], WORKSPACE_BYTES, cudaStreamPerThread);
    if (product)
        cublasLtMatmulDescDestroy(product);
    for (cublasLtMatrixLayout_t layout : layouts)
        if (layout)
            cublasLtMatrixLayoutDestroy(layout);
}

// Both operands run along the depth: the one layout in which cuBLAS multiplies bytes on every card.
void half_mm(float *c, const uint16_t *a, const uint16_t *b, int rows, int cols, int depth)
{
    const float one = 1, zero = 0;
    CHECK(cublasGemmEx, handle(), CUBLAS_OP_T, CUBLAS_OP_N, cols, rows, depth, &one, b, CUDA_R_16F,
          depth, a, CUDA_R_16F, depth, &zero, c, CUDA_R_32F, cols, CUBLAS_COMPUTE_32F,
          CUBLAS_GEMM_DEFAULT);
}

void integer_mm(int32_t *c, const uint8_t *a, const int8_t *b, int rows, int cols, int depth)
{
    const int32_t one = 1, zero = 0;
    CHECK(cublasGemmEx, handle(), CUBLAS_OP_T, CUBLAS_OP_N, cols, rows, depth, &one, b, CUDA_R_8I,
          depth, a, CUDA_R_8I, depth, &zero, c, CUDA_R_32I, cols, CUBLAS_COMPUTE_32I,
          CUBLAS_GEMM_DEFAULT);
}

void add_cublas(Kernels *kernels)
{
    kernels->vendor_mm = vendor_mm;
    kernels->cublas = handle;
}
