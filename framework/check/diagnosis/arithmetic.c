// What the function computes when every size is 1, as the shortest expression that fits many draws.
// One search stands for every wrong operator, misplaced bracket and missing operand.
#include "diagnosis.h"

enum { DRAWS = 24, MAX_SYMBOLS = 7 };

typedef enum { INPUT, SQUARE, ABSOLUTE, POSITIVE, ADD, MULTIPLY, SUBTRACT, DIVIDE, KINDS } Kind;

static const char SIGNS[] = "+*-/";

// `left` and `right` are places in Search.terms or, for an INPUT, among the function's sources.
typedef struct {
    Kind kind;
    int left, right;
    float values[DRAWS];
} Term;

typedef struct {
    const float *target;
    GArray *terms;              // Shortest first.
    int start[MAX_SYMBOLS + 2]; // Of the terms with this many symbols.
    bool found;                 // The last term, times `factor`, is the target.
    double factor;
} Search;

// The factor by which `values` become `target`, or NaN.
static double fit(const float *values, const float *target)
{
    int largest = 0;
    for (int i = 0; i < DRAWS; i++)
        largest = fabsf(target[i]) > fabsf(target[largest]) ? i : largest;
    double factor = (double)target[largest] / values[largest];
    for (int i = 0; i < DRAWS; i++)
        if (!(fabs(factor * values[i] - target[i]) <= 2e-5 * fabsf(target[largest])))
            return NAN;
    return factor;
}

static const Term *term_at(const Search *search, int place)
{
    return &g_array_index(search->terms, Term, place);
}

static void offer(Search *search, const Term *term, int symbols)
{
    if (search->found)
        return;
    // A negative difference comes up again, the other way round.
    search->factor = fit(term->values, search->target);
    search->found = isnormal(search->factor) && (search->factor > 0 || term->kind != SUBTRACT);
    if (search->found || symbols < MAX_SYMBOLS)
        g_array_append_vals(search->terms, term, 1);
}

static void combine(Search *search, Kind kind, int left, int right, int symbols)
{
    Term term = {.kind = kind, .left = left, .right = right};
    const float *a = term_at(search, left)->values, *b = term_at(search, right)->values;
    for (int i = 0; i < DRAWS; i++) {
        const float results[] = {
            [SQUARE] = a[i] * a[i], [ABSOLUTE] = fabsf(a[i]), [POSITIVE] = a[i] > 0,
            [ADD] = a[i] + b[i],    [MULTIPLY] = a[i] * b[i], [SUBTRACT] = a[i] - b[i],
            [DIVIDE] = a[i] / b[i]};
        term.values[i] = results[kind];
    }
    offer(search, &term, symbols);
}

static void add_terms_of(Search *search, int symbols)
{
    const int *start = search->start;
    for (int size = 1; size < symbols - 1; size++) {
        int rest = symbols - 1 - size;
        for (int left = start[size]; left < start[size + 1]; left++)
            for (int right = start[rest]; right < start[rest + 1]; right++)
                for (Kind kind = left < right ? ADD : SUBTRACT; kind < KINDS; kind++)
                    combine(search, kind, left, right, symbols);
    }
    for (int inner = start[symbols - 1]; inner < start[symbols]; inner++)
        for (Kind kind = SQUARE; kind < ADD; kind++)
            combine(search, kind, inner, inner, symbols);
}

static char *text_of(const Search *search, int place, Array **sources, bool is_operand)
{
    const Term *term = term_at(search, place);
    if (term->kind == INPUT)
        return g_strdup(sources[term->left]->name);
    g_autofree char *left = text_of(search, term->left, sources, term->kind != ABSOLUTE);
    g_autofree char *right = text_of(search, term->right, sources, true);
    if (term->kind == SQUARE)
        return g_strdup_printf("%s²", left);
    if (term->kind == ABSOLUTE)
        return g_strdup_printf("|%s|", left);
    if (term->kind == POSITIVE)
        return g_strdup_printf("(%s > 0)", left);
    return g_strdup_printf(is_operand ? "(%s %c %s)" : "%s %c %s", left, SIGNS[term->kind - ADD],
                           right);
}

// False unless it returns each time, with neither a constant nor a multiple of the right result,
// whose formula is the answer.
static bool sample(Inquiry *inquiry, const Case *shape, Term *inputs, float *yours)
{
    float right[DRAWS];
    for (int i = 0; i < DRAWS; i++) {
        g_auto(Trial) trial = gs_trial_new(
            gs_case_draw(shape->op, shape->function, shape->plan, gs_seed_for(inquiry->seed, i)));
        gs_experiment(inquiry, &trial, (Conditions){.prefill = PREFILL_ZEROS});
        if (!trial.returned)
            return false;
        Array *sources[MAX_SOURCES];
        for (int source = gs_case_sources(trial.c, sources); source-- > 0;)
            inputs[source].values[i] = sources[source]->values[0];
        yours[i] = trial.values[0];
        right[i] = (float)gs_right_value(&trial, 0);
    }
    bool varies = false;
    for (int i = 0; i < DRAWS; i++)
        varies |= yours[i] != yours[0];
    return varies && isnan(fit(right, yours));
}

bool gs_blame_arithmetic(Inquiry *inquiry)
{
    const Case *failed = inquiry->failed->c;
    if (failed->op->piece_rank != gs_free_sizes_of(failed->op) || failed->result_count > 1)
        return false;
    if (failed->op->piece_rank > 1 && gs_case_work(failed) > 1)
        return false; // It has passed the case of ones, where only a vector's signs can hide much.
    g_autoptr(Case) c = gs_case_draw(failed->op, failed->function, (Plan){.size = {1, 1, 1}}, 0);
    Term inputs[MAX_SOURCES] = {0};
    float yours[DRAWS];
    if (!sample(inquiry, c, inputs, yours))
        return false;

    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(Term));
    Search search = {.target = yours, .terms = terms};
    Array *sources[MAX_SOURCES];
    for (int i = 0, count = gs_case_sources(c, sources); i < count; i++) {
        inputs[i].left = i;
        offer(&search, &inputs[i], 1);
    }
    for (int symbols = 2; symbols <= MAX_SYMBOLS && !search.found; symbols++) {
        search.start[symbols] = (int)terms->len;
        add_terms_of(&search, symbols);
    }
    if (!search.found)
        return false;

    bool scaled = fabs(search.factor - 1) > 1e-4;
    g_autofree char *factor = scaled ? g_strdup_printf("%.4g * ", search.factor) : g_strdup("");
    g_autofree char *formula = text_of(&search, (int)terms->len - 1, sources, scaled);
    g_autofree char *sizes = gs_describe_sizes(c);
    gs_outcome_set(&inquiry->failed->outcome, "wrong-formula",
                   "With %s, your %s is %s%s.\nIs that what you meant? Compare each operator and "
                   "each pair of brackets with the formula.",
                   sizes, c->results[0].name, factor, formula);
    return true;
}
