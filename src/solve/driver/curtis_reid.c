/* Rows depend only on columns and the reverse, so over-relaxed sweeps of each in turn solve the
 * normal equations. What converges slowly varies smoothly over the graph, and so scales no entry.
 */
#include "solve/driver/curtis_reid.h"

static const double OVER_RELAXATION = 1.8;
static const double SETTLED = 0.125; /* bits that a shift still moves in a sweep */
enum { MAX_SWEEPS = 100 };

typedef struct line {
    double shift;
    double sum; /* over its nonzeros, of the exponent plus the other side's shift */
    double count;
} line;

/* Returns how far the shift was from its best. */
static double relax(line *self) {
    const double distance = self->count > 0 ? -self->sum / self->count - self->shift : 0;
    *self = (line){.shift = self->shift + OVER_RELAXATION * distance};
    return fabs(distance);
}

static void add_row(const spr_matrix_view *a, int64_t row, line *rows, line *cols, bool to_row) {
    for (spri_range k = spri_entries_of_row(a, row); k.begin < k.end; k.begin++) {
        const double magnitude = spri_magnitude(spri_value_at(a, k.begin));
        line *col = &cols[spri_column_at(a, k.begin)];
        line *to = to_row ? &rows[row] : col;
        if (magnitude > 0) {
            to->sum += spri_exponent(magnitude) + (to_row ? col : &rows[row])->shift;
            to->count++;
        }
    }
}

static void fit(const spr_matrix_view *a, line *rows, line *cols) {
    double moved = INFINITY;
    for (int sweep = 0; sweep < MAX_SWEEPS && moved > SETTLED; sweep++) {
        moved = 0;
        for (int64_t row = 0; row < a->rows; row++) {
            add_row(a, row, rows, cols, true);
            moved = fmax(moved, relax(&rows[row]));
            add_row(a, row, rows, cols, false);
        }
        for (int64_t col = 0; col < a->cols; col++)
            moved = fmax(moved, relax(&cols[col]));
    }
}

spr_status spri_curtis_reid(const spr_matrix *a, spr_context *host, spr_array *row_shifts,
                            spr_error *error) {
    spr_matrix *on_host;
    SPRI_TRY(spr_matrix_convert(a, SPR_CSR, host, NULL, &on_host, error));
    const spr_matrix_view view = spr_matrix_get_view(on_host);
    const int64_t words = (view.rows + view.cols) * (int64_t)(sizeof(line) / sizeof(double));
    spr_array *room = NULL;
    spr_array *rounded = NULL;
    spr_status status = spr_array_create(host, spr_vector_view(SPR_F64, words, NULL), &room, error);
    if (status == SPR_OK)
        status = spr_array_create(host, spr_vector_view(SPR_I32, view.rows, NULL), &rounded, error);
    if (status == SPR_OK) {
        line *rows = spr_array_data(room);
        int32_t *shifts = spr_array_data(rounded);
        fit(&view, rows, rows + view.rows);
        for (int64_t row = 0; row < view.rows; row++)
            shifts[row] = (int32_t)lround(rows[row].shift);
        status = spr_array_assign(rounded, row_shifts, error);
    }
    spr_array_free(rounded);
    spr_array_free(room);
    spr_matrix_free(on_host);
    return status;
}
