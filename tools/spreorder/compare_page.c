/* Comparisons as one HTML page that loads nothing else. */
#include "compare.h"
#include "escape.h"
#include "picture.h"

#include <math.h>
#include <stdlib.h>

/* Sorts the summary by the column whose heading is clicked. Rows with no value go last. */
static const char SCRIPT[] =
    "for(const button of document.querySelectorAll('#summary button'))button.onclick=()=>{\n"
    "const head=button.parentNode,body=head.closest('table').tBodies[0];\n"
    "const sign=head.ariaSort=='ascending'?-1:1,cell=row=>row.cells[head.cellIndex];\n"
    "const key=row=>cell(row)?.dataset.key||'',isText=head.className=='text';\n"
    "for(const other of head.parentNode.cells)other.ariaSort=null;\n"
    "head.ariaSort=sign>0?'ascending':'descending';\n"
    "body.append(...[...body.rows].sort((a,b)=>!key(a)-!key(b)||\n"
    "sign*(isText?key(a).localeCompare(key(b),undefined,{numeric:true}):key(a)-key(b))))}\n";

/* The page's policy runs no script but the one with this SHA-256. */
#define SCRIPT_HASH "/7ZmGAkYogwgXlwWU+ZghCSnFW85QOeK6BijnGqy4Tw="

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'sha256-" SCRIPT_HASH "'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>Orderings compared</title>\n<style>\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:#1f2328;background:#fff;max-width:80em;"
    "margin:2em auto;padding:0 1em}\n"
    "h2,pre,.failed,.note{overflow-wrap:anywhere;white-space:pre-wrap}\n"
    "h2{margin-top:2em}\npre{background:#f3f5f7;padding:.7em}\n"
    ".wide{overflow-x:auto}\n"
    "table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.3em .7em;text-align:right;white-space:nowrap;border-bottom:1px solid #d8dee4}\n"
    "th:first-child,td.failed,.text{text-align:left}\n"
    "#summary th{white-space:normal;vertical-align:bottom}\n"
    "#summary tbody th{overflow-wrap:anywhere;min-width:12em}\n"
    "th button{all:unset;cursor:pointer}\nth button:focus-visible{outline:2px solid #0969da}\n"
    "th button::after{content:'\\a0\\2195';color:#8c959f}\n"
    "[aria-sort=ascending] button::after{content:'\\a0\\2191';color:inherit}\n"
    "[aria-sort=descending] button::after{content:'\\a0\\2193';color:inherit}\n"
    ".recommended{background:#e6f2ff}\n.best{font-weight:700;color:#116329}\n"
    ".failed{color:#a40e26}\n.note{color:#7d4e00}\n"
    ".bar{height:5px;min-width:1px;margin-left:auto;background:#0969da}\n"
    ".pictures{display:flex;flex-wrap:wrap;gap:1.2em;margin:1.5em 0}\n"
    "figure{margin:0}\nfigcaption small{display:block;color:#59636e}\n"
    "img{display:block;max-width:100%;image-rendering:pixelated}\n"
    "</style>\n<h1>Orderings compared</h1>\n";

static const char LEGEND[] =
    "<p>The recommended method is shaded, and the best of each column is in bold. Times are "
    "medians. "
    "A product <em>in own order</em> takes x and gives y as the file numbers them. An ordering is "
    "<em>repaid after</em> that many products. <em>Fill</em> counts the entries of the Cholesky "
    "factor of "
    "A + A<sup>T</sup>. For an unsymmetric matrix, <em>column fill</em> counts those of "
    "A<sup>T</sup>A's, "
    "which bounds the factors of LU and QR.</p>\n";

enum { LONGEST_BAR = 80 }; /* in pixels */

static void print_element(FILE *stream, const char *opening, const char *text,
                          const char *closing) {
    fputs(opening, stream);
    put_html_text(stream, text);
    fputs(closing, stream);
}

static void print_number(FILE *stream, column which, double value) {
    fputs("<td", stream);
    if (value >= 0 && isfinite(value))
        fprintf(stream, " data-key=\"%.17g\"", value);
    fprintf(stream, ">%s</td>", cell_of(which, value).text);
}

static void print_method(FILE *stream, const char *method) {
    fprintf(stream, "<td class=\"text\" data-key=\"%s\">%s</td>", method, method);
}

/* After the size: the recommended method, what it achieves, and the method that fills least. */
static void print_summary_row(FILE *stream, const compared *one) {
    const spr_trial *best = spr_comparison_recommended(one->comparison);
    const spr_trial *baseline = spr_comparison_baseline(one->comparison);
    const column aim = ranked_column(one);
    print_number(stream, FILL, (double)one->shape.rows);
    print_number(stream, FILL, (double)one->shape.nnz);
    print_method(stream, best->method);
    print_number(stream, aim, value_of(one, baseline, aim));
    print_number(stream, aim, value_of(one, best, aim));
    const double after = value_of(one, best, aim);
    print_number(stream, SPEED_UP, after > 0 ? value_of(one, baseline, aim) / after : -1);
    if (aim != PRODUCT)
        return;
    const double own = best->original_order_seconds;
    print_number(stream, SPEED_UP, own > 0 ? baseline->product_seconds / own : -1);
    print_method(stream, best_in(one, fill_column(one))->method);
}

static void print_summary(FILE *stream, const compared *all, int count) {
    static const char *const AIMS[] = {"product", "bandwidth", "profile", "fill"};
    const spr_aim aim = all->ranked_by;
    const struct {
        const char *name, *suffix;
        bool is_text;
    } headings[] = {{"file", "", true},
                    {"rows", "", false},
                    {"entries", "", false},
                    {"recommended", "", true},
                    {AIMS[aim], " before", false},
                    {"after", "", false},
                    {"gain", "", false},
                    {"gain in own order", "", false},
                    {"least fill", "", true}};
    const int columns =
        (int)(sizeof headings / sizeof *headings) - (aim == SPR_AIM_PRODUCT ? 0 : 2);
    fputs("<div class=\"wide\"><table id=\"summary\">\n<thead><tr>", stream);
    for (int i = 0; i < columns; i++)
        fprintf(stream, "<th scope=\"col\"%s>%s%s%s%s</th>",
                headings[i].is_text ? " class=\"text\"" : "", count > 1 ? "<button>" : "",
                headings[i].name, headings[i].suffix, count > 1 ? "</button>" : "");
    fputs("</tr></thead>\n<tbody>\n", stream);
    for (int i = 0; i < count; i++) {
        print_element(stream, "<tr><th scope=\"row\" data-key=\"", all[i].file, "\">");
        if (count > 1)
            fprintf(stream, "<a href=\"#file-%d\">", i + 1);
        print_element(stream, "", all[i].file, count > 1 ? "</a></th>" : "</th>");
        if (all[i].comparison)
            print_summary_row(stream, &all[i]);
        else
            fprintf(stream, "<td class=\"failed\" colspan=\"%d\">could not be compared</td>",
                    columns - 1);
        fputs("</tr>\n", stream);
    }
    fputs("</tbody></table></div>\n", stream);
}

/* All products share a scale. */
static double longest_time(const compared *one, column which) {
    double longest = 0;
    const spr_trial *trial;
    for (int i = 0; (trial = spr_comparison_trial(one->comparison, i)); i++)
        for (column other = 0; other < COLUMN_COUNT; other++)
            if (is_a_time(other) && (other == TO_ORDER) == (which == TO_ORDER))
                longest = fmax(longest, value_of(one, trial, other));
    return longest;
}

static void print_row(FILE *stream, const compared *one, const spr_trial *trial, int columns) {
    fprintf(stream, "<tr%s><th scope=\"row\">%s</th>",
            trial == spr_comparison_recommended(one->comparison) ? " class=\"recommended\"" : "",
            trial->method);
    if (trial->failure) {
        fprintf(stream, "<td class=\"failed\" colspan=\"%d\">", columns);
        print_element(stream, "", trial->failure, "</td>");
    }
    for (column which = 0; which < COLUMN_COUNT && !trial->failure; which++) {
        if (!is_shown(one, which))
            continue;
        const double value = value_of(one, trial, which);
        const spr_trial *best = best_in(one, which);
        fprintf(stream, "<td%s>%s",
                best && value == value_of(one, best, which) ? " class=\"best\"" : "",
                cell_of(which, value).text);
        if (is_a_time(which) && value > 0)
            fprintf(stream, "<div class=\"bar\" style=\"width:%.0fpx\"></div>",
                    LONGEST_BAR * value / longest_time(one, which));
        fputs("</td>", stream);
    }
    fputs("</tr>\n", stream);
}

static void print_trials(FILE *stream, const compared *one) {
    fputs("<div class=\"wide\"><table>\n<tr><th scope=\"col\">method</th>", stream);
    int columns = 0;
    for (column which = 0; which < COLUMN_COUNT; which++) {
        columns += is_shown(one, which);
        if (is_shown(one, which))
            fprintf(stream, "<th scope=\"col\">%s</th>", column_name(which));
    }
    fputs("</tr>\n", stream);
    const spr_trial *trial;
    for (int i = 0; (trial = spr_comparison_trial(one->comparison, i)); i++)
        print_row(stream, one, trial, columns);
    fputs("</table></div>\n", stream);
}

static spr_status print_figure(FILE *stream, const compared *one, const spr_trial *trial,
                               spr_error *error) {
    picture drawn;
    void *data;
    size_t bytes;
    TRY(draw_heatmaps(&trial->heatmap, NULL, 1, PAGE_PICTURE_SIDE, &drawn, error));
    const spr_status status = encode_png(drawn, &data, &bytes, error);
    free(drawn.pixels);
    TRY(status);
    const bool is_before = trial == spr_comparison_baseline(one->comparison);
    const column figure = ranked_column(one) == PRODUCT ? BANDWIDTH : ranked_column(one);
    fprintf(stream, "<figure><img alt=\"The pattern under %s\" src=\"data:image/png;base64,",
            trial->method);
    put_base64(stream, data, bytes);
    fprintf(stream,
            "\"><figcaption>%s%s<small>%s &times; %s</small><small>%s "
            "%s</small></figcaption></figure>\n",
            is_before ? "Before" : "After ", is_before ? "" : trial->method,
            grouped(one->shape.rows).text, grouped(one->shape.cols).text, column_name(figure),
            cell_of(figure, value_of(one, trial, figure)).text);
    free(data);
    return SPR_OK;
}

static spr_status print_section(FILE *stream, const compared *one, int number, spr_error *error) {
    fprintf(stream, "<h2 id=\"file-%d\">", number);
    print_element(stream, "", one->file, "</h2>\n");
    if (!one->comparison) {
        print_element(stream, "<p class=\"failed\">", one->failure.message, "</p>\n");
        return SPR_OK;
    }
    fprintf(stream, "<p>%s &times; %s, %s entries, on %s.</p>\n", grouped(one->shape.rows).text,
            grouped(one->shape.cols).text, grouped(one->shape.nnz).text, one->device);
    if (one->notes[0])
        print_element(stream, "<p class=\"note\">Note: ", one->notes, "</p>\n");
    if (one->comments[0])
        print_element(stream, "<details><summary>The file's comments</summary><pre>", one->comments,
                      "</pre></details>\n");
    print_element(stream, "<p><strong>", one->advice, "</strong></p>\n");
    print_element(stream, "<pre>", one->command, "</pre>\n");
    print_trials(stream, one);
    fputs("<div class=\"pictures\">\n", stream);
    const spr_trial *baseline = spr_comparison_baseline(one->comparison);
    TRY(print_figure(stream, one, baseline, error));
    const spr_trial *trial;
    for (int i = 0; (trial = spr_comparison_trial(one->comparison, i)); i++)
        if (trial->heatmap && trial != baseline)
            TRY(print_figure(stream, one, trial, error));
    fputs("</div>\n", stream);
    return SPR_OK;
}

spr_status print_page(FILE *stream, const compared *all, int count, spr_error *error) {
    fputs(HEAD, stream);
    print_summary(stream, all, count);
    for (int i = 0; i < count; i++)
        TRY(print_section(stream, &all[i], i + 1, error));
    fputs(LEGEND, stream);
    if (count > 1)
        fprintf(stream, "<script>%s</script>\n", SCRIPT);
    fputs("</html>\n", stream);
    return SPR_OK;
}
