#include "windows.h"

#include <glib.h>

// The row (axis 0) or the column (axis 1) of a window's cell.
static int coordinate(const Piece *piece, const int *at, int axis, int offset)
{
    const int *size = piece->size, slip = piece->slip;
    int stride = slip == STRIDE_IGNORED     ? 1
                 : slip == STRIDE_IS_KERNEL ? size[KERNEL_HEIGHT + axis]
                                            : size[STRIDE_Y + (axis ^ (slip == STRIDES_SWAPPED))];
    int padding = slip == PADDING_IGNORED ? 0 : size[PAD_TOP + (axis ^ (slip == PADDINGS_SWAPPED))];
    int place =
        at[OUT_HEIGHT + axis] * stride + offset - (slip == PADDING_ADDED ? -padding : padding);
    return slip == EDGE_REPEATED ? CLAMP(place, 0, size[HEIGHT + axis] - 1) : place;
}

int gs_window_cell(const Piece *piece, const int *at, int p, int q)
{
    const int *size = piece->size, slip = piece->slip, pixels = size[HEIGHT] * size[WIDTH];
    int row = coordinate(piece, at, 0, p), col = coordinate(piece, at, 1, q);
    int pixel = row * size[slip == HEIGHT_FOR_WIDTH ? HEIGHT : WIDTH] + col;
    int first = slip == FIRST_EDGE_LOST;
    bool inside = row >= first && row < size[HEIGHT] && col >= first && col < size[WIDTH];
    if (!(inside || slip == FLAT_TEST) || pixel < 0 || pixel >= pixels)
        return -1;
    int image = slip == FIRST_IMAGE_ONLY ? 0 : at[IMAGES];
    if (slip == CHANNELS_FIRST)
        return (image * size[CHANNELS] + at[CHANNELS]) * pixels + pixel;
    return (image * pixels + pixel) * size[CHANNELS] + at[CHANNELS];
}

void gs_draw_window(Case *c, Random *random)
{
    (void)random;
    const int *size = c->plan.size;
    c->window =
        (Window){size[IMAGES],        size[HEIGHT],       size[WIDTH],      size[CHANNELS],
                 size[KERNEL_HEIGHT], size[KERNEL_WIDTH], size[STRIDE_Y],   size[STRIDE_X],
                 size[PAD_TOP],       size[PAD_LEFT],     size[OUT_HEIGHT], size[OUT_WIDTH]};
}

const Plan gs_general_window = PLAIN(SLIDING(2, 7, 11, 3, 4, 5, 2, 3, 1, 2));

// A long, thin image stays thin.
Plan gs_window_grown(Plan plan, int steps)
{
    bool thin = MAX(plan.size[HEIGHT], plan.size[WIDTH]) > PAST_256;
    for (int axis = 0; axis < 2; axis++) {
        int more = thin && plan.size[HEIGHT + axis] == 1 ? 0 : steps;
        plan.size[OUT_HEIGHT + axis] += more;
        plan.size[HEIGHT + axis] += more * plan.size[STRIDE_Y + axis];
    }
    return plan;
}

// Makes the image hold a window, and counts the windows that fit with even padding.
static Plan refitted(Plan plan)
{
    for (int axis = 0; axis < 2; axis++) {
        int *size = plan.size + axis;
        size[HEIGHT] = MAX(size[HEIGHT], size[KERNEL_HEIGHT] - 2 * size[PAD_TOP]);
        size[OUT_HEIGHT] =
            (size[HEIGHT] + 2 * size[PAD_TOP] - size[KERNEL_HEIGHT]) / size[STRIDE_Y] + 1;
    }
    return plan;
}

static Plan small(Plan plan)
{
    for (int i = 0; plan.flags & PLAN_LARGE && i < MAX_SIZES; i++)
        plan.size[i] = MIN(plan.size[i], i == CHANNELS ? 2 : 5);
    return refitted(plan);
}

static Plan one_image(Plan plan)
{
    plan.size[IMAGES] = 1;
    return plan;
}

static Plan one_channel(Plan plan)
{
    plan.size[CHANNELS] = 1;
    return plan;
}

static Plan square(Plan plan)
{
    static const int PAIRS[] = {KERNEL_HEIGHT, HEIGHT, STRIDE_Y, PAD_TOP};
    for (size_t i = 0; i < G_N_ELEMENTS(PAIRS); i++) {
        int *pair = plan.size + PAIRS[i];
        pair[0] = pair[1] = MIN(MAX(pair[0], pair[1]), PAST_32);
    }
    return refitted(plan);
}

static Plan unpadded(Plan plan)
{
    plan.size[PAD_TOP] = plan.size[PAD_LEFT] = 0;
    return refitted(plan);
}

static Plan unstrided(Plan plan)
{
    plan.size[STRIDE_Y] = plan.size[STRIDE_X] = 1;
    return refitted(plan);
}

// As many windows, moved apart until they only touch.
static Plan apart(Plan plan)
{
    for (int axis = 0; axis < 2; axis++) {
        int *size = plan.size + axis, more = MAX(size[KERNEL_HEIGHT] - size[STRIDE_Y], 0);
        size[STRIDE_Y] += more;
        size[HEIGHT] += more * (size[OUT_HEIGHT] - 1);
    }
    return plan;
}

const Feature gs_window_features[] = {
    {refitted, "window-count",
     "It is right only if opposite edges have the same padding.\nDo you take out_height and "
     "out_width from the Window, and test all four edges?"},
    {small, "large-size",
     "It is right on small cases, and wrong on larger ones.\nWhat changes past one warp or block? "
     "Is a "
     "buffer, a counter or a grid too small?"},
    {one_image, "several-images",
     "It is right on one image, and wrong on several.\nHow far apart in memory are two images, in "
     "each array? What has to start afresh for each, and what must not?"},
    {one_channel, "several-channels",
     "It is right on one channel, and wrong on several.\nHow far apart in memory are two pixels, "
     "in each array? What has to be done, or start afresh, for each channel?"},
    {square, "mixed-up-sizes",
     "It is right only if everything is square.\nIs a height used where a width belongs, or the "
     "other way round?"},
    {unpadded, "padding",
     "It is right without padding, and wrong with it.\nWhere does the first window start, and what "
     "becomes of its cells outside the image?"},
    {unstrided, "stride",
     "It is right with a stride of 1, and wrong with a larger one.\nWhere does window (i, j) "
     "start?"},
    {apart, "overlap",
     "It is right when the windows only touch, and wrong when they overlap.\nWhat happens to a "
     "cell that lies in several? Is the stride used for the size of the window?"},
    {0},
};
