/* Comparisons as one HTML page that loads nothing else. */
#include "compare.h"
#include "escape.h"
#include "page_parts.h"
#include "picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    const bool is_before = trial == spr_comparison_baseline(one->comparison);
    const column figure = ranked_column(one) == PRODUCT ? BANDWIDTH : ranked_column(one);
    fprintf(stream, "<figure><img alt=\"The pattern under %s\" src=\"", trial->method);
    picture drawn;
    TRY(draw_heatmaps(&trial->heatmap, 1, PAGE_PICTURE_SIDE, &drawn, error));
    const spr_status status = put_picture_url(stream, drawn, error);
    free(drawn.pixels);
    fprintf(stream,
            "\"><figcaption>%s%s<small>%s &times; %s</small><small>%s "
            "%s</small></figcaption></figure>\n",
            is_before ? "Before" : "After ", is_before ? "" : trial->method,
            grouped(one->shape.rows).text, grouped(one->shape.cols).text, column_name(figure),
            cell_of(figure, value_of(one, trial, figure)).text);
    return status;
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

/* Prints page.html up to `mark`, and returns what follows that. */
static const char *print_up_to(FILE *stream, const char *rest, const char *mark) {
    const char *found = strstr(rest, mark);
    fwrite(rest, 1, (size_t)(found - rest), stream);
    return found + strlen(mark);
}

spr_status print_page(FILE *stream, const compared *all, int count, spr_error *error) {
    const char *rest = print_up_to(stream, HTML, "{hash}");
    put_base64(stream, SCRIPT_HASH, sizeof SCRIPT_HASH - 1);
    rest = print_up_to(stream, rest, "{style}");
    fputs(STYLE, stream);
    rest = print_up_to(stream, rest, "{comparisons}");
    print_summary(stream, all, count);
    for (int i = 0; i < count; i++)
        TRY(print_section(stream, &all[i], i + 1, error));
    rest = print_up_to(stream, rest, "{script}");
    if (count > 1)
        fprintf(stream, "<script>%s</script>\n", SCRIPT);
    fputs(rest, stream);
    return SPR_OK;
}
