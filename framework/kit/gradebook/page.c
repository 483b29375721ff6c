#include "page.h"

#include "base/text.h"

static const char HEAD[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n"
    ":root { color-scheme: light dark }\n"
    "body { font: 16px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto;"
    " padding: 0 1rem }\n"
    "table { border-collapse: collapse; width: 100% }\n"
    "th, td { text-align: left; vertical-align: top; padding: .4rem .8rem .4rem 0;"
    " border-bottom: 1px solid #8884 }\n"
    "td:not(:first-child, :last-child) { white-space: nowrap }\n"
    ".wide { overflow-x: auto }\n"
    ".number { text-align: right; font-variant-numeric: tabular-nums }\n"
    "th button { all: unset; cursor: pointer }\n"
    "th button:focus-visible { outline: auto }\n"
    "[aria-sort=ascending] button::after { content: ' ▲' }\n"
    "[aria-sort=descending] button::after { content: ' ▼' }\n"
    "pre { white-space: pre-wrap; overflow-wrap: anywhere; margin: .3rem 0 .6rem;"
    " font-size: .85rem }\n"
    ".histogram { display: flex; gap: 4px; align-items: end; text-align: center;"
    " font-size: .8rem }\n"
    ".histogram > div { flex: 1; min-width: 0 }\n"
    ".bar { background: #4878b8; border-bottom: 1px solid #888 }\n"
    ".question { display: grid; grid-template-columns: 2fr 3fr; gap: 2rem; align-items: start }\n"
    ".question aside { position: sticky; top: 1rem }\n"
    ".question pre { font: inherit }\n"
    ".question article { border-top: 1px solid #8884; padding: .4rem 0 }\n"
    "@media (max-width: 40rem) { .question { display: block } .question aside"
    " { position: static } }\n"
    "</style>\n";

// Empty cells go last in either direction.
static const char SORTING[] =
    "<script>\n"
    "for (const heading of document.querySelectorAll('.sortable th')) {\n"
    "  heading.onclick = () => {\n"
    "    const sign = heading.getAttribute('aria-sort') === 'ascending' ? -1 : 1;\n"
    "    for (const other of heading.parentNode.cells) other.removeAttribute('aria-sort');\n"
    "    heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');\n"
    "    const text = row => row.cells[heading.cellIndex].textContent.trim();\n"
    "    const order = heading.classList.contains('number')\n"
    "      ? (a, b) => a - b : new Intl.Collator(undefined, {numeric: true}).compare;\n"
    "    const body = heading.closest('table').tBodies[0];\n"
    "    body.append(...[...body.rows].sort(\n"
    "      (a, b) => !text(a) - !text(b) || sign * order(text(a), text(b))));\n"
    "  };\n"
    "}\n"
    "</script>\n";

GString *gs_page_new(const char *title)
{
    GString *page = g_string_new(HEAD);
    gs_append_markup(page, "<title>%s</title>\n<h1>%s</h1>\n", title, title);
    return page;
}

void gs_page_add_sorting(GString *page)
{
    g_string_append(page, SORTING);
}

void gs_page_add_link(GString *page, const char *path, const char *text)
{
    g_autofree char *address = g_uri_escape_string(path, "/", FALSE);
    gs_append_markup(page, " <a href=\"%s\">%s</a>", address, text);
}
