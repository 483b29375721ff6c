// What one wrong element depends on. Inputs are changed, a range at a time, and the element's
// response is set beside the definition's; a range on which they differ is halved.
#include "diagnosis.h"

enum { MAX_LISTED = 4, MAX_ODD_ELEMENTS = 12, MAX_RUNS = 240 };

// Of one array that the function reads, or of one setting of an optimiser.
typedef struct {
    Array shape;
    bool is_constrained;
    bool matters, is_wrong; // When all of it is changed.
    bool partly_right;      // Some of it has the right effect.
    int odd;                // How many elements were found with a wrong effect. They are:
    int missing[MAX_ODD_ELEMENTS], missing_count; // those with no effect, that should have one;
    int extra[MAX_ODD_ELEMENTS], extra_count;     // those with an effect, that should have none;
    int first_misjudged;                          // and the rest, of which this is the first.
    double ratio;                                 // Of that one's effect to the right one.
    bool ratios_agree;
} Influence;

typedef struct {
    Inquiry *inquiry;
    Trial base;
    int element; // Among all the results.
    int count, runs;
    double effort_limit;
    Influence of[MAX_SOURCES + SETTING_COUNT];
} Survey;

// How far the element moved, and how much of that may be rounding. NaN if that is not known.
typedef struct {
    double yours, right, noise;
    bool is_nil; // Yours stayed as it was.
} Response;

// Each value moves by a different amount, and far enough to win a maximum or to change its sign.
static void lift(Array *array, int from, int to, float direction)
{
    float top = 0;
    for (int i = 0; i < array->count; i++)
        top = fmaxf(top, fabsf(array->values[i]));
    for (int i = from; i < to; i++)
        array->values[i] += direction * top * (2.1F + fmodf(0.618034F * (float)i, 1));
}

static Response respond(Survey *survey, int source, int from, int to, float direction)
{
    if (survey->runs++ > MAX_RUNS || survey->inquiry->effort > survey->effort_limit)
        return (Response){NAN, NAN, NAN, false};
    Case *c = gs_case_copy(survey->base.c);
    Array *arrays[MAX_SOURCES];
    int setting = source - gs_case_sources(c, arrays);
    if (setting < 0)
        lift(arrays[source], from, to, direction);
    else
        gs_set_setting(&c->step, setting, 0.75 * gs_setting(&c->step, setting));
    g_auto(Trial) trial = gs_trial_new(c);
    gs_experiment(survey->inquiry, &trial, (Conditions){.prefill = PREFILL_ZEROS});

    const Trial *base = &survey->base;
    int e = survey->element;
    double before = base->values[e], after = trial.returned ? trial.values[e] : NAN;
    Response response = {.yours = after - before,
                         .right = gs_right_value(&trial, e) - gs_right_value(base, e),
                         .noise = gs_tolerance(trial.expected, e) +
                                  gs_tolerance(base->expected, e) +
                                  1e-6 * (fabs(before) + fabs(after))};
    response.is_nil = fabs(response.yours) <= fmin(response.noise / 4, 1e-4 * fabs(before));
    return response;
}

static bool is_plain(double change, Response response)
{
    return fabs(change) > 8 * response.noise;
}

// An effect is missing only if there is none in either direction: one alone may saturate.
static void note_element(Survey *survey, int source, int index, Response response)
{
    Influence *influence = &survey->of[source];
    double ratio = response.yours / response.right;
    int misjudged = influence->odd++ - influence->missing_count - influence->extra_count;
    if (fabs(response.right) < 1e-9 * fabs(response.yours)) {
        influence->extra[influence->extra_count++] = index;
    } else if (influence->is_constrained) {
        influence->odd--; // A right answer may rely on what the change has broken.
    } else if (response.is_nil && respond(survey, source, index, index + 1, -1).is_nil) {
        influence->missing[influence->missing_count++] = index;
    } else if (misjudged == 0) {
        influence->first_misjudged = index;
        influence->ratio = ratio;
        influence->ratios_agree = true;
    } else if (fabs(ratio / influence->ratio - 1) > 1e-3) {
        influence->ratios_agree = false;
    }
}

static void explore(Survey *survey, int source, int from, int to)
{
    Influence *influence = &survey->of[source];
    if (influence->odd == MAX_ODD_ELEMENTS)
        return;
    Response response = respond(survey, source, from, to, 1);
    bool differs = is_plain(response.yours - response.right, response);
    if (to - from == influence->shape.count && !influence->is_constrained) {
        influence->matters = is_plain(response.right, response);
        influence->is_wrong = differs;
    }
    influence->partly_right |= !differs && is_plain(response.right, response);
    if (differs && to - from == 1) {
        note_element(survey, source, from, response);
    } else if (differs) {
        explore(survey, source, from, (from + to) / 2);
        explore(survey, source, (from + to) / 2, to);
    }
}

// The first or the last wrong element, or -1. An optimiser's state comes before its weights, which
// follow from it. A 0 depends on nothing, which says little, so it is taken only if `any`.
static int element_to_follow(const Trial *trial, bool last, bool any)
{
    const Case *c = trial->c;
    int found = -1;
    for (int step = 0; step < c->total && (found < 0 || last); step++) {
        int i = (step + c->results[0].count) % c->total;
        if (!gs_agrees(trial->expected, i, trial->values[i]) && isfinite(trial->values[i]) &&
            (any || trial->values[i] != 0))
            found = i;
    }
    return found;
}

// False if the plan gives no wrong number to follow.
static bool take_survey(Survey *survey, Plan plan, bool last)
{
    Trial *base = &survey->base;
    *base = gs_inquiry_trial(survey->inquiry, plan);
    gs_experiment(survey->inquiry, base, (Conditions){.prefill = PREFILL_ZEROS});
    // The second try takes a 0 too, unless another shape has yet to be tried.
    bool any = last && (base->c->op->grown ||
                        !outcome_is(&survey->inquiry->failed->outcome, "wrong-value"));
    survey->element = base->returned ? element_to_follow(base, last, any) : -1;
    if (survey->element < 0 || (last && survey->element == element_to_follow(base, false, false)))
        return false;
    Array *arrays[MAX_SOURCES];
    int array_count = gs_case_sources(base->c, arrays);
    survey->count = array_count + (base->c->step.t ? SETTING_COUNT : 0);
    double spent = survey->inquiry->effort, share = (survey->effort_limit - spent) / array_count;
    for (int source = 0; source < survey->count; source++) {
        survey->effort_limit = spent + share * MIN(source + 1, array_count);
        Array *shape = &survey->of[source].shape;
        *shape = source < array_count ? *arrays[source] : (Array){.count = 1};
        if (source >= array_count)
            g_strlcpy(shape->name, gs_setting_name(source - array_count), sizeof shape->name);
        survey->of[source].is_constrained = g_strcmp0(shape->name, base->c->op->constrained) == 0;
        explore(survey, source, 0, shape->count);
    }
    return true;
}

static void survey_clear(Survey *survey)
{
    gs_trial_clear(&survey->base);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

static void append_elements(GString *text, const Array *array, const int *indices, int count)
{
    for (int i = 0; i < MIN(count, MAX_LISTED); i++) {
        g_autofree char *element = gs_describe_element(array, indices[i]);
        g_string_append_printf(text, "%s%s", i ? ", " : "", element);
    }
    g_string_append(text, count > MAX_LISTED ? " and more" : "");
}

// The first input with elements of each kind, or NULL; but one that has both kinds, if any does.
typedef struct {
    const Influence *missing, *extra;
    bool others_count; // Another array has effects of the wrong size, and none that is missing.
} Strays;

static bool is_upstream(const Survey *survey, const Influence *influence)
{
    return strcmp(influence->shape.name, survey->base.c->upstream.name) == 0;
}

static Strays find_strays(const Survey *survey)
{
    Strays strays = {0};
    for (const Influence *of = survey->of; of < survey->of + survey->count; of++) {
        if (of->missing_count && of->extra_count)
            return (Strays){of, of, false};
        if (of->missing_count && !strays.missing)
            strays.missing = of;
        if (of->extra_count && !strays.extra)
            strays.extra = of;
        if (is_upstream(survey, of) && survey->base.c->op->grown &&
            (strays.missing || strays.extra))
            break; // Where a gradient goes says more than what made it go there.
        strays.others_count |= of->odd && of->shape.count > 1 && !of->missing_count;
    }
    return strays;
}

static Hint ask_about_strays(const Survey *survey, Strays strays)
{
    const Trial *base = &survey->base;
    const Influence *stray = strays.missing ? strays.missing : strays.extra;
    if (base->c->op->grown && is_upstream(survey, stray) && strays.missing != strays.extra)
        return (Hint){"misrouted-gradient", "Which cells should that gradient reach, and how does "
                                            "your code choose the one to add it to?"};
    if (strays.missing && strays.extra && strays.missing != strays.extra &&
        (is_upstream(survey, strays.missing) || is_upstream(survey, strays.extra)))
        return (Hint){"misrouted-gradient",
                      "What decides whether the gradient reaches this element? Does your test look "
                      "at that alone, and afresh for each?"};
    if (strays.missing && strays.extra && strays.missing != strays.extra)
        return (Hint){"wrong-array", "Is one used where the other belongs?"};
    if (strays.missing && (strays.extra || strays.others_count))
        return (Hint){"wrong-index", "Work that array's index out by hand, for this element. Is "
                                     "each counter, offset and size the right one?"};
    if (strays.extra)
        return (Hint){"extra-term", "How does it get there? Look for a starting value, a value "
                                    "carried over from another element, "
                                    "a loop or an index that goes too far, or a stray factor."};
    if (!gs_combines_many(base) || stray->shape.count == 1)
        return (Hint){"input-ignored", "Is it left out of the formula?"};
    if (base->outcome.reply.counters.launches)
        return (Hint){"term-dropped", "Is a term never read, overwritten by a later one, or left "
                                      "behind in another thread, warp or block?"};
    return (Hint){"term-dropped", "Does a loop, an index or a bounds test miss it? Or is a sum or "
                                  "a maximum overwritten, or used before it is complete?"};
}

static Hint describe_strays(const Survey *survey, GString *fact)
{
    Strays strays = find_strays(survey);
    if (strays.missing) {
        g_string_append(fact, " should depend on ");
        append_elements(fact, &strays.missing->shape, strays.missing->missing,
                        strays.missing->missing_count);
        g_string_append(fact, strays.extra ? ", and does not.\nIt" : ", and does not.");
    }
    if (strays.extra) {
        g_string_append(fact, " depends on ");
        append_elements(fact, &strays.extra->shape, strays.extra->extra, strays.extra->extra_count);
        g_string_append(fact, ", and should not.");
    }
    return strays.missing || strays.extra ? ask_about_strays(survey, strays) : (Hint){0};
}

static Hint describe_repeated(const Survey *survey, GString *fact)
{
    for (const Influence *of = survey->of; of < survey->of + survey->count; of++) {
        double times = round(of->ratio);
        if (of->partly_right && times >= 2 && fabs(of->ratio - times) < 1e-2) {
            g_autofree char *element = gs_describe_element(&of->shape, of->first_misjudged);
            g_string_append_printf(fact, " counts %s %g times, and others once.", element, times);
            return (Hint){"term-repeated", "Does a sum start from a term that its loop adds again, "
                                           "or do two ranges overlap?"};
        }
    }
    return (Hint){0};
}

// A scalar multiplies whole arrays, and shares their faults, so it counts only if they have none.
static Hint describe_misjudged(const Survey *survey, GString *fact)
{
    g_autoptr(GString) right = g_string_new(NULL), wrong = g_string_new(NULL);
    const Influence *example = NULL;
    for (const Influence *of = survey->of; of < survey->of + survey->count; of++) {
        if (is_upstream(survey, of) || (example && of->shape.rank == 0))
            continue;
        GString *names = of->is_wrong ? wrong : right;
        if (of->is_wrong || of->matters)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", of->shape.name);
        example = of->is_wrong ? of : example;
    }
    bool is_state = survey->element >= survey->base.c->results[0].count;
    if (!example || (right->len == 0 && !is_state))
        return (Hint){0};
    if (right->len)
        g_string_append_printf(fact, " responds as it should to %s, but not to %s.", right->str,
                               wrong->str);
    else
        g_string_append_printf(fact, " responds wrongly to %s.", wrong->str);
    if (example->ratios_agree && isnormal(example->ratio)) {
        g_autofree char *element = gs_describe_element(&example->shape, example->first_misjudged);
        g_string_append_printf(fact, "\nA change in %s has %.3g times the right effect.", element,
                               example->ratio);
    }
    return (Hint){"wrong-formula", "Follow it through your formula: its sign, what multiplies it, "
                                   "and the brackets round it."};
}

static bool blame_element(Inquiry *inquiry, Plan plan, bool last, double effort_limit)
{
    g_auto(Survey) survey = {.inquiry = inquiry, .effort_limit = effort_limit};
    if (!take_survey(&survey, plan, last))
        return false;
    g_autofree char *sizes = gs_describe_sizes(survey.base.c);
    g_autofree char *element = gs_describe_result(survey.base.c, survey.element);
    g_autoptr(GString) fact = g_string_new(NULL);
    Outcome *outcome = &inquiry->failed->outcome;
    if (survey.base.c->step.t)
        g_string_printf(fact, "Your new %s", element);
    else if (strstr(outcome->message, sizes))
        g_string_printf(fact, "There your %s", element);
    else if (memcmp(plan.size, inquiry->failed->c->plan.size, sizeof plan.size) == 0)
        g_string_printf(fact, "Your %s", element);
    else
        g_string_printf(fact, "With %s, your %s", sizes, element);
    Hint hint = describe_strays(&survey, fact);
    if (!hint.cause)
        hint = describe_repeated(&survey, fact);
    if (!hint.cause)
        hint = describe_misjudged(&survey, fact);
    if (!hint.cause)
        return false;
    if (outcome_is(outcome, "wrong-value"))
        gs_outcome_set(outcome, hint.cause, "%s\n%s", fact->str, hint.question);
    else
        gs_add_fact(outcome, fact->str);
    return true;
}

bool gs_blame_influence(Inquiry *inquiry, Plan plan)
{
    double effort_limit = inquiry->effort + SEARCH_EFFORT;
    if (blame_element(inquiry, plan, false, effort_limit))
        return true;
    return inquiry->failed->c->result_count == 1 &&
           blame_element(inquiry, plan, true, effort_limit);
}
