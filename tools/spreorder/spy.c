#include "commands.h"
#include "picture.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_PIXELS = 800, MAX_PIXELS = 16384, MAX_CHARACTERS = 512, SHADES = 4 };

static bool terminal_takes_utf8(void) {
    static const char *const NAMES[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        const char *value = getenv(NAMES[i]);
        if (value && *value)
            return strcasestr(value, "utf-8") || strcasestr(value, "utf8");
    }
    return false;
}

/* A cell is two characters wide, which makes it about square. */
static int64_t cells_in_terminal(int panels) {
    struct winsize window = {0};
    const int width =
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 16 ? window.ws_col : 80;
    const int cells = (width / panels - 3) / 2;
    return cells < 32 ? cells : 32;
}

static void print_heatmaps(job *run, const spr_array *const *maps, int count) {
    static const char *const ASCII[] = {"  ", "..", "::", "**", "##"};
    static const char *const BLOCKS[] = {"  ", "░░", "▒▒", "▓▓", "██"};
    const char *const *marks = terminal_takes_utf8() ? BLOCKS : ASCII;
    const spr_array_view shape = spr_array_get_view(maps[0]);
    const int64_t first = fullest_cell(maps[0]), last = fullest_cell(maps[count - 1]);
    if (run->settings.json)
        report_open(&run->report, "picture", '[');
    for (int64_t row = 0; row < shape.rows; row++) {
        char line[2 * (MAX_CHARACTERS * sizeof "██" + sizeof " ||")];
        char *end = line;
        for (int i = 0; i < count; i++) {
            const int64_t *counts = spr_array_get_view(maps[i]).data;
            end = stpcpy(end, i > 0 ? " |" : "|");
            for (int64_t col = 0; col < shape.cols; col++) {
                const int shade =
                    shade_of(counts[row * shape.cols + col], first > last ? first : last);
                end = stpcpy(end, marks[shade == PAPER ? 0 : 1 + shade * SHADES / PALETTE_SIZE]);
            }
            end = stpcpy(end, "|");
        }
        if (run->settings.json)
            report_text(&run->report, NULL, line);
        else
            fprintf(run->report.stream, "%s\n", line);
    }
    if (run->settings.json)
        report_close(&run->report);
    else if (count == 2)
        fprintf(run->report.stream, "%-*s after: %s\n", (int)(2 * shape.cols + 2), "before",
                run->results.choice.method);
}

static bool ends_with(const char *path, const char *ending) {
    const char *last = strrchr(path, '.');
    return last && strcasecmp(last, ending) == 0;
}

/* Widens and heightens `drawn` by the room that the captions take. */
static spr_status encode_svg(job *run, picture *drawn, int count, void **data, size_t *bytes) {
    enum { LINE = 22, LEAST_WIDTH = 400 };
    const spr_matrix_view a = spr_matrix_get_view(run->matrix);
    const picture image = *drawn;
    FILE *stream = open_memstream((char **)data, bytes);
    if (!stream)
        return FAIL(run->error, SPR_ERROR_MEMORY, "out of memory for the picture");
    drawn->width = image.width > LEAST_WIDTH ? image.width : LEAST_WIDTH;
    drawn->height += 2 * LINE + LINE / 2;
    fprintf(
        stream,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%" PRId64 "' height='%" PRId64 "' "
        "font-family='sans-serif' fill='#444' style='background:#fff'>\n"
        "<text y='%" PRId64 "'>%s%s</text>\n"
        "<text y='%" PRId64 "'>%" PRId64 " x %" PRId64 ", %" PRId64 " entries</text>\n"
        "<image width='%" PRId64 "' height='%" PRId64 "' style='image-rendering:pixelated' href='",
        drawn->width, drawn->height, image.height + LINE,
        count == 1 ? "As given" : "Before and after ", count == 1 ? "" : run->results.choice.method,
        image.height + LINE + LINE, a.rows, a.cols, a.nnz, image.width, image.height);
    const spr_status status = put_picture_url(stream, image, run->error);
    fputs("'/>\n</svg>\n", stream);
    if (fclose(stream) != 0)
        return FAIL(run->error, SPR_ERROR_MEMORY, "out of memory for the picture");
    return status;
}

static spr_status write_heatmaps(job *run, const spr_array *const *maps, int count, int64_t side) {
    picture drawn;
    void *data = NULL;
    size_t bytes;
    TRY(draw_heatmaps(maps, count, side, &drawn, run->error));
    spr_status status = ends_with(run->settings.output, ".svg")
                            ? encode_svg(run, &drawn, count, &data, &bytes)
                            : encode_png(drawn, &data, &bytes, run->error);
    if (status == SPR_OK)
        status = job_write_bytes(run, data, bytes, run->settings.output);
    report_count(&run->report, "width", drawn.width);
    report_count(&run->report, "height", drawn.height);
    free(data);
    free(drawn.pixels);
    return status;
}

static spr_status draw(job *run, int count, int64_t side) {
    const spr_matrix_view a = spr_matrix_get_view(run->matrix);
    const double scale = fmin((double)side / fmax(fmax((double)a.rows, (double)a.cols), 1), 1);
    spr_array *maps[2] = {NULL, NULL};
    spr_status status = SPR_OK;
    for (int i = 0; i < count && status == SPR_OK; i++)
        status = spr_matrix_heatmap(run->matrix, i > 0 ? run->results.ordering : NULL,
                                    llround(fmax((double)a.rows * scale, 1)),
                                    llround(fmax((double)a.cols * scale, 1)), &run->policy,
                                    &maps[i], run->error);
    const spr_array *const shown[] = {maps[0], maps[1]};
    if (status == SPR_OK && run->settings.output)
        status = write_heatmaps(run, shown, count, side);
    else if (status == SPR_OK)
        print_heatmaps(run, shown, count);
    spr_array_free(maps[1]);
    spr_array_free(maps[0]);
    return status;
}

static spr_status check_flags(const settings *chosen, spr_error *error) {
    const int limit = chosen->output ? MAX_PIXELS : MAX_CHARACTERS;
    if (chosen->size > limit)
        return FAIL(error, SPR_ERROR_ARGUMENT, "--size can be at most %d here", limit);
    const char *ending = chosen->output ? strrchr(chosen->output, '.') : NULL;
    if (ending && !strchr(ending, '/') && !ends_with(ending, ".png") && !ends_with(ending, ".svg"))
        return FAIL(error, SPR_ERROR_ARGUMENT,
                    "spy writes PNG or SVG, so end the name in .png or .svg, not %s", ending);
    return SPR_OK;
}

static spr_status spy(job *run) {
    const settings *chosen = &run->settings;
    const int count = chosen->method || has_permutation(chosen) ? 2 : 1;
    TRY(job_choose_device(run, false));
    TRY(job_read_matrix(run, chosen->operands[0]));
    TRY(job_read_ordering(run));
    if (count == 2) {
        TRY(job_transfer(run));
        TRY(job_reorder(run));
    }
    TRY(draw(run, count,
             chosen->size     ? chosen->size
             : chosen->output ? USUAL_PIXELS
                              : cells_in_terminal(count)));
    job_report_shape(run, run->matrix);
    if (count == 2)
        job_report_method(run);
    return SPR_OK;
}

const command spy_command = {.name = "spy",
                             .usage = "A [--method M | --perm P] [-o FILE.png|FILE.svg]",
                             .summary =
                                 "Draws the pattern, and beside it the pattern under an ordering",
                             .example = "mesh.mtx --method rcm -o mesh.png",
                             .details = "Without -o it draws in the terminal. Darker cells hold "
                                        "more entries. An SVG also gets a caption.",
                             .operands = 1,
                             .flag_sets = FLAGS_READ | FLAGS_OUTPUT | FLAGS_METHOD | FLAGS_METIS |
                                          FLAGS_TUNING | FLAGS_SEED | FLAGS_SIDE | FLAGS_PICTURE |
                                          FLAGS_PERMUTATION | FLAGS_PERMUTATION_FORM,
                             .output = REPORT_FILE,
                             .check = check_flags,
                             .run = spy};
