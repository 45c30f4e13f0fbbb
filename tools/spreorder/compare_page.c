/* Comparisons as one HTML page that loads nothing else. */
#include "compare.h"
#include "escape.h"
#include "picture.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>Orderings compared</title>\n<style>\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:#1f2328;background:#fff;max-width:76em;"
    "margin:2em auto;padding:0 1em}\n"
    "h2,pre,.failed{overflow-wrap:anywhere;white-space:pre-wrap}\n"
    "pre{background:#f3f5f7;padding:.7em}\n"
    ".wide{overflow-x:auto}\n"
    "table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.3em .7em;text-align:right;white-space:nowrap;border-bottom:1px solid #d8dee4}\n"
    "th:first-child,td.failed{text-align:left}\n"
    ".best{background:#e6f2ff}\n.failed{color:#a40e26}\n"
    ".bar{height:5px;min-width:1px;margin-left:auto;background:#0969da}\n"
    ".pictures{display:flex;flex-wrap:wrap;gap:1.2em;margin:1.5em 0}\n"
    "figure{margin:0}\nimg{display:block;max-width:100%;image-rendering:pixelated}\n"
    "</style>\n<h1>Orderings compared</h1>\n";

/* The time behind a column's bar, or a negative one where it has none. */
static double bar_seconds(const spr_trial *trial, int col) {
    return col == 1   ? trial->reorder_seconds
           : col == 5 ? trial->product_seconds
           : col == 7 ? trial->cusparse_seconds
                      : -1;
}

/* Our products and cuSPARSE's share a scale. */
static double longest_bar(const spr_comparison *comparison, int col) {
    double longest = 1e-12;
    const spr_trial *trial;
    for (int i = 0; (trial = spr_comparison_trial(comparison, i)); i++)
        longest = fmax(longest, col == 1 ? trial->reorder_seconds
                                         : fmax(trial->product_seconds, trial->cusparse_seconds));
    return longest;
}

static void print_row(FILE *stream, const compared *one, const spr_trial *trial) {
    const table_row row = row_of(one, trial);
    fprintf(stream, "<tr%s><th scope=\"row\">%s</th>",
            trial == spr_comparison_recommended(one->comparison) ? " class=\"best\"" : "",
            trial->method);
    if (trial->failure) {
        fprintf(stream, "<td class=\"failed\" colspan=\"%d\">", COLUMN_COUNT - 1);
        put_html_text(stream, trial->failure);
        fputs("</td>", stream);
    }
    for (int col = 1; col < COLUMN_COUNT && !trial->failure; col++) {
        fprintf(stream, "<td>%s", row.cells[col]);
        if (bar_seconds(trial, col) >= 0 && row.cells[col][0] != '-')
            fprintf(stream, "<div class=\"bar\" style=\"width:%.0fpx\"></div>",
                    90 * bar_seconds(trial, col) / longest_bar(one->comparison, col));
        fputs("</td>", stream);
    }
    fputs("</tr>\n", stream);
}

static spr_status print_figure(FILE *stream, const spr_trial *trial, spr_error *error) {
    picture drawn;
    void *data;
    size_t bytes;
    TRY(draw_heatmaps(&trial->heatmap, 1, PAGE_PICTURE_SIDE, &drawn, error));
    const spr_status status = encode_png(drawn, &data, &bytes, error);
    free(drawn.pixels);
    TRY(status);
    fprintf(stream, "<figure><img alt=\"The pattern under %s\" src=\"data:image/png;base64,",
            trial->method);
    put_base64(stream, data, bytes);
    fprintf(stream, "\"><figcaption>%s</figcaption></figure>\n", trial->method);
    free(data);
    return SPR_OK;
}

static void print_element(FILE *stream, const char *opening, const char *text,
                          const char *closing) {
    fputs(opening, stream);
    put_html_text(stream, text);
    fprintf(stream, "%s\n", closing);
}

static spr_status print_section(FILE *stream, const compared *one, spr_error *error) {
    print_element(stream, "<h2>", one->file, "</h2>");
    if (!one->comparison) {
        print_element(stream, "<p class=\"failed\">", one->failure.message, "</p>");
        return SPR_OK;
    }
    fprintf(stream, "<p>%" PRId64 " &times; %" PRId64 ", %" PRId64 " entries, on %s.</p>\n",
            one->shape.rows, one->shape.cols, one->shape.nnz, one->device);
    if (one->comments[0])
        print_element(stream, "<details><summary>The file's comments</summary><pre>", one->comments,
                      "</pre></details>");
    print_element(stream, "<p><strong>", one->advice, "</strong></p>");
    print_element(stream, "<pre>", one->command, "</pre>");
    fputs("<div class=\"wide\"><table>\n<tr>", stream);
    for (int col = 0; col < COLUMN_COUNT; col++)
        fprintf(stream, "<th scope=\"col\">%s</th>", COLUMN_NAMES[col]);
    fputs("</tr>\n", stream);
    const spr_trial *trial;
    for (int i = 0; (trial = spr_comparison_trial(one->comparison, i)); i++)
        print_row(stream, one, trial);
    fputs("</table></div>\n<div class=\"pictures\">\n", stream);
    for (int i = 0; (trial = spr_comparison_trial(one->comparison, i)); i++)
        if (trial->heatmap)
            TRY(print_figure(stream, trial, error));
    fputs("</div>\n", stream);
    return SPR_OK;
}

spr_status print_page(FILE *stream, const compared *all, int count, spr_error *error) {
    fputs(HEAD, stream);
    for (int i = 0; i < count; i++)
        TRY(print_section(stream, &all[i], error));
    fputs("<p>Times are medians. Fill counts the entries of the Cholesky factor of A + "
          "A<sup>T</sup>. "
          "An ordering is repaid after that many products.</p>\n</html>\n",
          stream);
    return SPR_OK;
}
