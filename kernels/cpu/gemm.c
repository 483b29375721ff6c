#include "gemm.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>

// dnnl_sgemm is the same in oneDNN 2 and 3, and returns 0 on success. The library is 40 MB, so only
// a run that multiplies pays for loading it.
static int (*sgemm)(char transpose_a, char transpose_b, int64_t m, int64_t n, int64_t k,
                    float alpha, const float *a, int64_t lda, const float *b, int64_t ldb,
                    float beta, float *c, int64_t ldc);

static int (*byte_gemm)(char transpose_a, char transpose_b, char offsets, int64_t m, int64_t n,
                        int64_t k, float alpha, const uint8_t *a, int64_t lda, uint8_t a_offset,
                        const int8_t *b, int64_t ldb, int8_t b_offset, float beta, int32_t *c,
                        int64_t ldc, const int32_t *c_offsets);
static pthread_once_t once = PTHREAD_ONCE_INIT;

const char gs_onednn_path[] = ONEDNN_PATH;

// The path ends in the library's soname. That is tried first, as for a library that is linked, so
// that a build can be moved to another machine with its libraries.
static void *open_library(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return NULL;
    void *library = dlopen(slash + 1, RTLD_LAZY | RTLD_LOCAL);
    return library ? library : dlopen(path, RTLD_LAZY | RTLD_LOCAL);
}

static void load_onednn(void)
{
    void *library = open_library(gs_onednn_path);
    if (!library)
        return;
    sgemm = (__typeof__(sgemm))dlsym(library, "dnnl_sgemm");
    byte_gemm = (__typeof__(byte_gemm))dlsym(library, "dnnl_gemm_u8s8s32");
}

// oneDNN has no fast product of floats for Arm.
#ifdef __aarch64__

static void (*cblas_sgemm)(int order, int transpose_a, int transpose_b, int m, int n, int k,
                           float alpha, const float *a, int lda, const float *b, int ldb,
                           float beta, float *c, int ldc);

static void load_openblas(void)
{
    void *library = open_library(OPENBLAS_PATH);
    if (library)
        cblas_sgemm = (__typeof__(cblas_sgemm))dlsym(library, "cblas_sgemm");
}

bool gs_host_gemm(bool transpose_a, bool transpose_b, int m, int n, int k, float alpha,
                  const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc)
{
    enum { ROW_MAJOR = 101, AS_IT_IS = 111, TRANSPOSED = 112 };
    static pthread_once_t openblas_once = PTHREAD_ONCE_INIT;
    pthread_once(&openblas_once, load_openblas);
    if (cblas_sgemm)
        cblas_sgemm(ROW_MAJOR, transpose_a ? TRANSPOSED : AS_IT_IS,
                    transpose_b ? TRANSPOSED : AS_IT_IS, m, n, k, alpha, a, lda, b, ldb, beta, c,
                    ldc);
    return cblas_sgemm;
}

#else

bool gs_host_gemm(bool transpose_a, bool transpose_b, int m, int n, int k, float alpha,
                  const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc)
{
    pthread_once(&once, load_onednn);
    return sgemm && sgemm(transpose_a ? 'T' : 'N', transpose_b ? 'T' : 'N', m, n, k, alpha, a, lda,
                          b, ldb, beta, c, ldc) == 0;
}

#endif

bool gs_host_gemm_bytes(int32_t *c, const uint8_t *a, const int8_t *b, int m, int n, int k)
{
    pthread_once(&once, load_onednn);
    return byte_gemm &&
           byte_gemm('N', 'T', 'F', m, n, k, 1, a, k, 0, b, k, 0, 0, c, n, &(int32_t){0}) == 0;
}
