// The sizes are const variables, so to C every array here has a variable size.
#include <gradschool/ops.h>

#include <string.h>

typedef float Vector __attribute__((vector_size(32), aligned(4), may_alias));

static const int ROWS = 6, VECTORS = 2, WIDTH = 16, DEPTH = 256;

static int least(int a, int b)
{
    return a < b ? a : b;
}

static void multiply_tile(Matrix c, Matrix a, const float *panel, int top, int left, int start)
{
    Vector sums[ROWS][VECTORS];
    memset(sums, 0, sizeof sums);
    const float *rows[ROWS];
    for (int i = 0; i < ROWS; i++)
        rows[i] = &AT(a, least(top + i, c.rows - 1), start);
    for (int p = 0; p < least(DEPTH, a.cols - start); p++)
        for (int i = 0; i < ROWS; i++)
            for (int v = 0; v < VECTORS; v++)
                sums[i][v] += rows[i][p * a.col_step] * ((const Vector *)&panel[p * WIDTH])[v];
    float tile[ROWS][WIDTH];
    memcpy(tile, sums, sizeof tile);
    for (int i = 0; i < least(ROWS, c.rows - top); i++)
        for (int j = 0; j < least(WIDTH, c.cols - left); j++)
            AT(c, top + i, left + j) = tile[i][j] + (start > 0 ? AT(c, top + i, left + j) : 0);
}

void mm(Matrix c, Matrix a, Matrix b)
{
    float panel[DEPTH * WIDTH];
    for (int left = 0; left < c.cols; left += WIDTH) {
        for (int start = 0; start < a.cols; start += DEPTH) {
            for (int p = 0; p < least(DEPTH, a.cols - start); p++)
                for (int j = 0; j < WIDTH; j++)
                    panel[p * WIDTH + j] = left + j < c.cols ? AT(b, start + p, left + j) : 0;
            for (int top = 0; top < c.rows; top += ROWS)
                multiply_tile(c, a, panel, top, left, start);
        }
    }
}
