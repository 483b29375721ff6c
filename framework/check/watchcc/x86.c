// The instructions of x86-64, as gcc writes them.
#include "watchcc.h"

// In floats. A general register counts as one.
static int widest_register(const char *operands)
{
    if (strstr(operands, "%zmm"))
        return 16;
    if (strstr(operands, "%ymm"))
        return 8;
    return strstr(operands, "%xmm") ? 4 : 1;
}

int floats_moved(const char *mnemonic, const char *operands)
{
    if (!strchr(operands, '(') || matches(operands, "\\(%r[sb]p\\)") ||
        matches(mnemonic, "^(lea|prefetch|nop)"))
        return 0;
    if (strstr(operands, "{1to") ||
        matches(mnemonic,
                "s[sd]$|ss2|si2|^v?(mov[dq]|insertps|extractps|pinsr.|pextr.)$|pbroadcast"))
        return 1;
    if (matches(mnemonic, "mov[lh]p[sd]$|x2$"))
        return 2;
    if (matches(mnemonic, "(broadcast|insert|extract)[fi](128|32x4)$"))
        return 4;
    return matches(mnemonic, "(32x8|64x4)$") ? 8 : widest_register(operands);
}

int multiplications(const char *mnemonic, const char *operands)
{
    if (!matches(mnemonic, "^v?(mul|dp|fn?m(add|sub)+\\d*)[ps][sd]$"))
        return 0;
    if (g_str_has_suffix(mnemonic, "ps"))
        return widest_register(operands);
    return g_str_has_suffix(mnemonic, "pd") ? widest_register(operands) / 2 : 1;
}

bool is_branch(const char *mnemonic)
{
    return *mnemonic == 'j';
}

// A function may keep variables in the 128 bytes below the stack pointer. Signals are handled on
// another stack, so nothing else uses what lies below those.
void append_increment(GString *assembly, const char *label)
{
    g_string_append_printf(assembly,
                           "\tmovq %%rax, -136(%%rsp)\n\tmovq %s(%%rip), %%rax\n"
                           "\tleaq 1(%%rax), %%rax\n\tmovq %%rax, %s(%%rip)\n"
                           "\tmovq -136(%%rsp), %%rax\n",
                           label, label);
}

void append_instruction(GString *assembly, const char *mnemonic, const char *operands)
{
    g_string_append_printf(assembly, "\t%s%s\n", mnemonic, operands);
}
