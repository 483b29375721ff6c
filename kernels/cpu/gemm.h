// The vendor's product on the host: oneDNN, or for floats on Arm OpenBLAS, loaded on first use.
#ifndef KERNELS_CPU_GEMM_H
#define KERNELS_CPU_GEMM_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// c = alpha op(a) op(b) + beta c, all row-major, where c is m × n and op(a) is m × k. With beta 0,
// c is not read. It returns false if the library is missing or refuses: see GS_GEMM_FAILURE.
bool gs_host_gemm(bool transpose_a, bool transpose_b, int m, int n, int k, float alpha,
                  const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc);

// c = a bᵀ in integers, where a is m × k and b is n × k, all row-major with no gaps.
bool gs_host_gemm_bytes(int32_t *c, const uint8_t *a, const int8_t *b, int m, int n, int k);

// Where the build found oneDNN, as FOLDER/SONAME; "" if it found none.
extern const char gs_onednn_path[];

#define GS_GEMM_FAILURE                                                                            \
    "the vendor's product failed: is oneDNN installed (Debian: libdnnl-dev), and on Arm "          \
    "OpenBLAS (libopenblas0-openmp)? After installing or upgrading either, run make again."

#ifdef __cplusplus
}
#endif

#endif
