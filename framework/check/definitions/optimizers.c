// sgd and adam, by PyTorch's formulas. A case is one step, from a state that earlier steps might
// have left, and the new state is judged as the weights are. One definition of each serves for its
// suspects too: with a slip of 0 it is the right one.
#include "definitions.h"

#include <string.h>

enum { W, VELOCITY, SGD_DW };
enum { M = 1, V, ADAM_DW };

enum {
    ASCENDS = 1,
    NO_RATE,
    NO_DECAY,
    DECAY_NEGATIVE,
    DECAY_WITHOUT_RATE,
    DECAY_APART,
    // sgd
    NO_MOMENTUM,
    VELOCITY_LATE,
    VELOCITY_UNUSED,
    DAMPENED,
    RATE_IN_VELOCITY,
    NESTEROV,
    // adam
    NO_CORRECTION,
    ONLY_M_CORRECTED,
    ONLY_V_CORRECTED,
    NO_POWER,
    CORRECTIONS_SWAPPED,
    T_FROM_0,
    T_FROM_2,
    CORRECTED_STORED,
    EPSILON_IN_ROOT,
    EPSILON_UNCORRECTED,
    EPSILON_OUTSIDE,
    NO_EPSILON,
    NO_ROOT,
    NOT_SQUARED,
    BETAS_SWAPPED,
    MOMENTS_LATE,
};

// The gradient, with the weight decay in it.
INLINE Dual gradient_of(const Piece *piece, Dual w, Dual dw)
{
    int slip = piece->slip;
    Dual decay = times(constant(piece->c->step.weight_decay), w);
    if (slip == NO_DECAY || slip == DECAY_WITHOUT_RATE || slip == DECAY_APART)
        return dw;
    return slip == DECAY_NEGATIVE ? minus(dw, decay) : plus(dw, decay);
}

// The weight after a step in this direction.
INLINE Dual moved(const Piece *piece, Dual w, Dual direction)
{
    int slip = piece->slip;
    const Step *step = &piece->c->step;
    Dual rate = constant(slip == NO_RATE || slip == RATE_IN_VELOCITY ? 1 : step->rate);
    if (slip == DECAY_WITHOUT_RATE || slip == DECAY_APART)
        w = minus(w, times(constant(step->weight_decay), slip == DECAY_APART ? times(rate, w) : w));
    return slip == ASCENDS ? plus(w, times(rate, direction)) : minus(w, times(rate, direction));
}

static void sgd(Piece *piece, const int *at)
{
    int slip = piece->slip;
    const Step *step = &piece->c->step;
    Dual w = take(piece, W, *at), old = take(piece, VELOCITY, *at);
    Dual g = gradient_of(piece, w, take(piece, SGD_DW, *at)), momentum = constant(step->momentum);
    Dual share = constant(slip == DAMPENED           ? 1 - step->momentum
                          : slip == RATE_IN_VELOCITY ? step->rate
                                                     : 1);
    Dual velocity = slip == NO_MOMENTUM ? g : plus(times(momentum, old), times(share, g));
    Dual direction = slip == VELOCITY_LATE     ? old
                     : slip == VELOCITY_UNUSED ? g
                     : slip == NESTEROV        ? plus(g, times(momentum, velocity))
                                               : velocity;
    gs_give(piece, W, *at, moved(piece, w, direction));
    if (step->momentum != 0) // PyTorch then keeps no velocity.
        gs_give(piece, VELOCITY, *at, velocity);
}

INLINE Dual blend(Dual old, Dual fresh, float beta)
{
    return plus(times(constant(beta), old), times(minus(constant(1), constant(beta)), fresh));
}

INLINE Dual correction(const Piece *piece, int moment)
{
    int slip = piece->slip;
    const Step *step = &piece->c->step;
    if (slip == NO_CORRECTION || slip == (moment == M ? ONLY_V_CORRECTED : ONLY_M_CORRECTED))
        return constant(1);
    float beta = (moment == M) != (slip == CORRECTIONS_SWAPPED) ? step->beta1 : step->beta2;
    int t = slip == NO_POWER ? 1 : step->t - (slip == T_FROM_0) + (slip == T_FROM_2);
    return minus(constant(1), power(constant(beta), t));
}

static void adam(Piece *piece, const int *at)
{
    int slip = piece->slip;
    const Step *step = &piece->c->step;
    Dual w = take(piece, W, *at), old_m = take(piece, M, *at), old_v = take(piece, V, *at);
    Dual g = gradient_of(piece, w, take(piece, ADAM_DW, *at)), epsilon = constant(step->epsilon);
    Dual m = blend(old_m, g, slip == BETAS_SWAPPED ? step->beta2 : step->beta1);
    Dual v = blend(old_v, slip == NOT_SQUARED ? g : times(g, g),
                   slip == BETAS_SWAPPED ? step->beta1 : step->beta2);
    Dual v_correction = correction(piece, V);
    Dual mean = over(slip == MOMENTS_LATE ? old_m : m, correction(piece, M));
    Dual square = over(slip == MOMENTS_LATE ? old_v : v, v_correction);

    Dual scale = slip == NO_ROOT ? square : square_root(square);
    if (slip == EPSILON_IN_ROOT)
        scale = square_root(plus(square, epsilon));
    else if (slip == EPSILON_UNCORRECTED)
        scale = plus(scale, over(epsilon, square_root(v_correction)));
    else if (slip != NO_EPSILON && slip != EPSILON_OUTSIDE)
        scale = plus(scale, epsilon);
    Dual direction = slip == EPSILON_OUTSIDE ? plus(over(mean, scale), epsilon) : over(mean, scale);
    gs_give(piece, W, *at, moved(piece, w, direction));
    gs_give(piece, M, *at, slip == CORRECTED_STORED ? mean : m);
    gs_give(piece, V, *at, slip == CORRECTED_STORED ? square : v);
}

// Multiplies the gradient, and the state that such gradients would have built up.
static void scale_history(Case *c, float state, float gradient)
{
    int last = c->input_count - 1;
    for (int input = 1; input <= last; input++) {
        float factor = input == last ? gradient : input == V ? state * state : state;
        for (int i = 0; i < c->inputs[input].count; i++)
            c->inputs[input].values[i] *= factor;
    }
}

static void draw_step(Case *c, Random *random)
{
    c->step = (Step){.rate = (float)(11 + gs_random_below(random, 30)) / 100,
                     .momentum = 0.9F,
                     .beta1 = 0.9F,
                     .beta2 = 0.999F,
                     .epsilon = 1e-8F,
                     .t = 2};
    for (int i = 0; c->input_count > ADAM_DW && i < c->inputs[V].count; i++)
        c->inputs[V].values[i] = fabsf(c->inputs[V].values[i]) / 100;
}

static void start_afresh(Case *c, Random *random)
{
    (void)random;
    c->step.t = 1;
    for (int input = 1; input < c->input_count - 1; input++)
        memset(c->inputs[input].values, 0, c->inputs[input].count * sizeof(float));
}

static void take_third_step(Case *c, Random *random)
{
    (void)random;
    c->step.t = 3;
}

static void take_late_step(Case *c, Random *random)
{
    c->step.t = c->plan.size[0] % 2 ? 300 + gs_random_below(random, 700) : PAST_65535;
}

static void add_decay(Case *c, Random *random)
{
    c->step.weight_decay = (float)(11 + gs_random_below(random, 30)) / 100;
}

static void change_settings(Case *c, Random *random)
{
    c->step.momentum = (float)(40 + gs_random_below(random, 30)) / 100;
    c->step.beta1 = (float)(60 + gs_random_below(random, 20)) / 100;
    c->step.beta2 = (float)(85 + gs_random_below(random, 10)) / 100;
    c->step.epsilon = 0.05F;
}

static void change_everything(Case *c, Random *random)
{
    change_settings(c, random);
    add_decay(c, random);
    take_third_step(c, random);
}

static void drop_momentum(Case *c, Random *random)
{
    add_decay(c, random);
    c->step.momentum = 0;
}

static void shrink_gradients(Case *c, Random *random)
{
    (void)random;
    scale_history(c, 1e-8F, 1e-8F);
}

static void grow_gradients(Case *c, Random *random)
{
    (void)random;
    scale_history(c, 1e6F, 1e6F);
}

// Either after other gradients, or from the very start.
static void zero_gradients(Case *c, Random *random)
{
    (void)random;
    scale_history(c, (float)(c->plan.size[0] % 2), 0);
}

static const Flavour FIRST = {.adjust = start_afresh}, THIRD = {.adjust = take_third_step};
static const Flavour EVERYTHING = {.adjust = change_everything};
static const Plan GENERAL = PLAN(&EVERYTHING, 0, 17);
FLAVOUR(LATE, take_late_step, "step-count", "when t is large", "How do you use step->t?");
FLAVOUR(DECAY, add_decay, "weight-decay", "with weight decay",
        "Where does the lesson's formula bring the decay in?");
FLAVOUR(UNUSUAL, change_settings, "fixed-setting", "when the settings are not the usual ones",
        "Does every one of them come from `step`, and go where the formula has it?");
FLAVOUR(PLAIN_DESCENT, drop_momentum, "zero-input", "when the momentum is 0",
        "Does that case take a path of its own?");
FLAVOUR(TINY, shrink_gradients, "value-range", "on tiny gradients",
        "Is there a threshold, or a small constant that is not where the formula has it?");
FLAVOUR(LARGE, grow_gradients, "value-range", "on large gradients", "Is a value clamped?");
FLAVOUR(ZERO, zero_gradients, "zero-input", "when the gradient is 0",
        "The state must still move on, and nothing may be divided by 0.");

// The first three steps in a row, and then each setting in turn.
#define STEPS                                                                                      \
    PLAN(&FIRST, 0, 1), PLAN(&FIRST, 0, 3), PLAIN(3), PLAN(&THIRD, 0, 3), PLAIN(4),                \
        PLAN(&DECAY, 0, 3), PLAN(&UNUSUAL, 0, 3), PLAN(&LATE, 0, 3), PLAN(&LATE, 0, 4),            \
        PLAN(&TINY, 0, 7), PLAN(&LARGE, 0, 7), PLAN(&ZERO, 0, 3), PLAN(&ZERO, 0, 4),               \
        PLAN(&FIRST, 0, PAST_32), PLAN(&EVERYTHING, 0, 64)

#define SHARED_SUSPECTS                                                                            \
    {"wrong-sign", "The weights move along the gradient.\nWhich way does the loss fall?",          \
     ASCENDS},                                                                                     \
        {"rate-ignored", "The step is not scaled by the rate.", NO_RATE},                          \
        {"weight-decay", "The weight decay is left out.", NO_DECAY},                               \
        {"weight-decay", "The weight decay pushes the weights away from 0.", DECAY_NEGATIVE},      \
        {"weight-decay",                                                                           \
         "The weight decay is not scaled by the rate.\nIt is part of the gradient.",               \
         DECAY_WITHOUT_RATE},                                                                      \
    {                                                                                              \
        "weight-decay",                                                                            \
            "The weight decay goes straight to the weights, as in AdamW.\nHere it is "             \
            "part of the gradient, and so reaches the state too.",                                 \
            DECAY_APART                                                                            \
    }

static const Suspect SGD_SUSPECTS[] = {
    SHARED_SUSPECTS,
    {"wrong-momentum", "The old velocity plays no part.", NO_MOMENTUM},
    {"stale-state",
     "The weights move by the velocity from before this step.\nWhich of the two "
     "is updated first?",
     VELOCITY_LATE},
    {"wrong-momentum", "The velocity is kept up, but the weights do not use it.", VELOCITY_UNUSED},
    {"wrong-momentum",
     "The velocity is an average of the gradients.\nIn PyTorch's formula each "
     "gradient goes in whole.",
     DAMPENED},
    {"wrong-momentum",
     "The rate goes into the stored velocity.\nIn PyTorch's formula it does "
     "not, which matters when the rate changes.",
     RATE_IN_VELOCITY},
    {"wrong-momentum", "This is Nesterov's variant, which looks a step ahead.", NESTEROV},
    {0},
};

static const Suspect ADAM_SUSPECTS[] = {
    SHARED_SUSPECTS,
    {"bias-correction", "Neither moment is corrected for having started at 0.", NO_CORRECTION},
    {"bias-correction", "v is not corrected for having started at 0.", ONLY_M_CORRECTED},
    {"bias-correction", "m is not corrected for having started at 0.", ONLY_V_CORRECTED},
    {"bias-correction",
     "The correction is the same on every step.\nShould it not fade as t "
     "grows?",
     NO_POWER},
    {"bias-correction", "Each moment gets the other's correction.", CORRECTIONS_SWAPPED},
    {"step-count", "The correction is that of the step before.\nt counts from 1.", T_FROM_0},
    {"step-count", "The correction is that of the step after.\nt already counts from 1.", T_FROM_2},
    {"corrected-stored", "The corrected moments are stored, so the next step corrects them again.",
     CORRECTED_STORED},
    {"epsilon", "Epsilon is inside the square root.", EPSILON_IN_ROOT},
    {"epsilon",
     "Epsilon is added before v is corrected, which makes it count for more.\nIf you "
     "fold the correction into the rate, epsilon must follow.",
     EPSILON_UNCORRECTED},
    {"epsilon", "Epsilon is added after the division, where it guards nothing.", EPSILON_OUTSIDE},
    {"epsilon", "The step's epsilon plays no part.\nIs it left out, or is a constant in its place?",
     NO_EPSILON},
    {"wrong-formula", "It divides by v, which is in the units of a squared gradient.", NO_ROOT},
    {"wrong-formula", "v averages the gradient itself, as m does.", NOT_SQUARED},
    {"wrong-formula", "Each moment is averaged with the other's beta.", BETAS_SWAPPED},
    {"stale-state", "The weights move by the moments from before this step.", MOMENTS_LATE},
    {0},
};

const Operator gs_sgd_operator = {
    .name = "sgd",
    .sizes = {"n"},
    .inputs = {{"w", NULL, "n"}, {"velocity", NULL, "n"}, {"dw", NULL, "n"}},
    .outputs = {{"w", NULL, "n"}, {"velocity", NULL, "n"}},
    .functions = {{.name = "sgd_update", .parameters = "w velocity dw step n"}},
    .piece = sgd,
    .piece_rank = 1,
    .draw = draw_step,
    .plans =
        (const Plan[]){STEPS, PLAN(&PLAIN_DESCENT, 0, 3), LONG_VECTORS(&EVERYTHING), END_OF_PLANS},
    .general = &GENERAL,
    .slipped = sgd,
    .suspects = SGD_SUSPECTS,
};

const Operator gs_adam_operator = {
    .name = "adam",
    .sizes = {"n"},
    .inputs = {{"w", NULL, "n"}, {"m", NULL, "n"}, {"v", NULL, "n"}, {"dw", NULL, "n"}},
    .outputs = {{"w", NULL, "n"}, {"m", NULL, "n"}, {"v", NULL, "n"}},
    .functions = {{.name = "adam_update", .parameters = "w m v dw step n"}},
    .piece = adam,
    .piece_rank = 1,
    .draw = draw_step,
    .plans = (const Plan[]){STEPS, LONG_VECTORS(&EVERYTHING), END_OF_PLANS},
    .general = &GENERAL,
    .slipped = adam,
    .suspects = ADAM_SUSPECTS,
};
