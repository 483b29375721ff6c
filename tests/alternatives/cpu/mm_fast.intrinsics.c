// The lesson's micro-kernel, in the intrinsics of the widest vectors that the machine has. With
// ONLY_SSE defined, it keeps to SSE on x86.
#include <gradschool/ops.h>

#ifdef __aarch64__
#include <arm_neon.h>
typedef float32x4_t Vector;
#define LOAD vld1q_f32
#define STORE vst1q_f32
#define MULTIPLY_ADD(sum, x, v) vfmaq_n_f32(sum, v, x)
#else
#include <immintrin.h>
#if defined(__AVX512F__) && !defined(ONLY_SSE)
typedef __m512 Vector;
#define LOAD _mm512_loadu_ps
#define STORE _mm512_storeu_ps
#define MULTIPLY_ADD(sum, x, v) _mm512_fmadd_ps(_mm512_set1_ps(x), v, sum)
#elif defined(__FMA__) && !defined(ONLY_SSE)
typedef __m256 Vector;
#define LOAD _mm256_loadu_ps
#define STORE _mm256_storeu_ps
#define MULTIPLY_ADD(sum, x, v) _mm256_fmadd_ps(_mm256_set1_ps(x), v, sum)
#else
typedef __m128 Vector;
#define LOAD _mm_loadu_ps
#define STORE _mm_storeu_ps
#define MULTIPLY_ADD(sum, x, v) _mm_add_ps(sum, _mm_mul_ps(_mm_set1_ps(x), v))
#endif
#endif

enum { LANES = sizeof(Vector) / sizeof(float), ROWS = 6, WIDTH = 2 * LANES, DEPTH = 256 };

static int min(int a, int b)
{
    return a < b ? a : b;
}

// A row beyond a's last repeats it, and is not stored.
static void multiply_tile(Matrix c, Matrix a, const float *panel, int top, int left, int front)
{
    Vector sums[ROWS][2] = {0};
    for (int p = front; p < min(front + DEPTH, a.cols); p++, panel += WIDTH) {
        Vector first = LOAD(panel), second = LOAD(panel + LANES);
        for (int i = 0; i < ROWS; i++) {
            float factor = AT(a, min(top + i, a.rows - 1), p);
            sums[i][0] = MULTIPLY_ADD(sums[i][0], factor, first);
            sums[i][1] = MULTIPLY_ADD(sums[i][1], factor, second);
        }
    }
    float tile[ROWS][WIDTH];
    for (int i = 0; i < ROWS; i++) {
        STORE(tile[i], sums[i][0]);
        STORE(tile[i] + LANES, sums[i][1]);
    }
    for (int i = 0; i < min(ROWS, c.rows - top); i++)
        for (int j = 0; j < min(WIDTH, c.cols - left); j++)
            AT(c, top + i, left + j) = tile[i][j] + (front > 0 ? AT(c, top + i, left + j) : 0);
}

void mm(Matrix c, Matrix a, Matrix b)
{
    float panel[DEPTH * WIDTH];
    for (int front = 0; front < a.cols; front += DEPTH) {
        for (int left = 0; left < c.cols; left += WIDTH) {
            for (int p = 0; p < min(DEPTH, a.cols - front); p++)
                for (int j = 0; j < WIDTH; j++)
                    panel[p * WIDTH + j] = left + j < b.cols ? AT(b, front + p, left + j) : 0;
            for (int top = 0; top < c.rows; top += ROWS)
                multiply_tile(c, a, panel, top, left, front);
        }
    }
}
