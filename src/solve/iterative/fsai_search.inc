/* Choosing the pattern of one row of G, for a Hermitian A, after Janna and Ferronato's adaptive
 * FSAI. The row g, with 1 on its diagonal, minimises g A g^H, which is then its last pivot. A
 * further column j lowers that by at least |(g A)_j|^2 / a_jj, its *gain*. So the pattern starts as
 * the diagonal, twice takes the columns that gain most, and drops those whose entries are small.
 *
 * Lanes may fill the table in any order, but nothing chosen depends on it. fsai_rows.inc comes
 * first, and the includer also defines CLAIM and COUNT, as a compare-and-swap and an increment. */

/* The table holds the second neighbours in most meshes. Lanes add a chunk of a row at a time. */
enum { FSAI_SLOT_BITS = 8, FSAI_SLOTS = 1 << FSAI_SLOT_BITS, FSAI_CHUNK = 32, FSAI_VACANT = -1 };

/* g A, by column. */
typedef struct fsai_table {
    scalar sums[FSAI_SLOTS];
    int32_t keys[FSAI_SLOTS];
    uint64_t merits[FSAI_SLOTS]; /* of the candidates: the gain's bits, and then the column */
    uint8_t used_slots[FSAI_SLOTS];
    int used;
    int candidates;
    spri_range entries[SPRI_FSAI_SEARCHED_ROW]; /* to add, of each row of A in the pattern */
} fsai_table;

typedef struct fsai_search_room {
    union {
        fsai_table table;
        scalar dense[FSAI_STRIDE(SPRI_FSAI_SEARCHED_ROW) * SPRI_FSAI_SEARCHED_ROW];
    };
    scalar g[SPRI_FSAI_SEARCHED_ROW];
    scalar h[SPRI_FSAI_SEARCHED_ROW];
    int64_t cols[SPRI_FSAI_SEARCHED_ROW];
    int32_t unsorted[SPRI_FSAI_SEARCHED_ROW];
} fsai_search_room;

/* The slot of `col`, or -1 if it has none and may not take one. */
TYPED int fsai_slot_of(fsai_table *table, int32_t col, bool may_take) {
    const uint32_t golden_ratio = 0x9e3779b9U;
    for (uint32_t slot = (uint32_t)col * golden_ratio >> (32 - FSAI_SLOT_BITS);;
         slot = (slot + 1) % FSAI_SLOTS) {
        const int32_t held =
            may_take ? CLAIM(&table->keys[slot], FSAI_VACANT, col) : table->keys[slot];
        if (held == col)
            return (int)slot;
        if (held != FSAI_VACANT)
            continue;
        if (!may_take)
            return -1;
        table->used_slots[COUNT(&table->used)] = (uint8_t)slot;
        table->sums[slot] = 0;
        return (int)slot;
    }
}

/* Of a dense row, only the part nearest the diagonal of `row` counts, which bounds the work. */
TYPED spri_range fsai_entries_to_add(const spr_matrix_view *a, int64_t from, int64_t row) {
    spri_range k = spri_entries_of_row(a, from);
    if (k.end - k.begin > FSAI_SLOTS / 2) {
        k.end = spri_lower_bound(spri_columns_in(a), k.begin, k.end, row);
        k.begin = spri_max(k.begin, k.end - FSAI_SLOTS / 2);
    }
    return k;
}

/* Fills the table with g A, left of the diagonal. */
TYPED void fsai_multiply(const spr_matrix_view *a, const fsai_work *w, fsai_table *table) {
    SYNC_LANES();
    const int64_t row = w->cols[w->size - 1];
    for (int i = w->lane; i < w->size; i += w->lanes)
        table->entries[i] = fsai_entries_to_add(a, w->cols[i], row);
    for (int slot = w->lane; slot < FSAI_SLOTS; slot += w->lanes)
        table->keys[slot] = FSAI_VACANT;
    if (w->lane == 0)
        table->used = table->candidates = 0;
    SYNC_LANES();
    for (int i = w->size - 1; i >= 0; i--)
        for (spri_range k = table->entries[i]; k.begin < k.end; k.begin += FSAI_CHUNK) {
            const bool has_room = table->used + FSAI_CHUNK < FSAI_SLOTS;
            SYNC_LANES();
            for (int64_t at = k.begin + w->lane; at < spri_min(k.begin + FSAI_CHUNK, k.end);
                 at += w->lanes) {
                const int64_t col = spri_column_at(a, at);
                const scalar term = w->g[i] * scalar_of(spri_value_at(a, at));
                const int slot = col < row ? fsai_slot_of(table, (int32_t)col, has_room) : -1;
                if (slot >= 0)
                    table->sums[slot] += term;
            }
            SYNC_LANES();
        }
}

/* Lists the columns outside the pattern that gain over `least`. */
TYPED void fsai_list_candidates(const double *inverse_diagonal, double least, const fsai_work *w,
                                fsai_table *table) {
    for (int i = w->lane; i < w->size; i += w->lanes) {
        const int slot = fsai_slot_of(table, (int32_t)w->cols[i], false);
        if (slot >= 0)
            table->sums[slot] = 0;
    }
    SYNC_LANES();
    for (int i = w->lane; i < table->used; i += w->lanes) {
        const int slot = table->used_slots[i];
        const float gain =
            (float)(squared(table->sums[slot]) * inverse_diagonal[table->keys[slot]] / least);
        uint32_t bits;
        memcpy(&bits, &gain, sizeof bits);
        if (gain > 1)
            table->merits[COUNT(&table->candidates)] =
                (uint64_t)bits << 32 | (uint32_t)table->keys[slot];
    }
    SYNC_LANES();
}

/* Takes the best candidates, up to a pattern of `most`, each with the entry that it would have
 * alone. */
TYPED void fsai_take_best(const double *inverse_diagonal, int most, fsai_work *w,
                          fsai_search_room *room) {
    fsai_table *table = &room->table;
    const int size = (int)spri_min(w->size + table->candidates, most);
    for (int i = w->lane; i < w->size; i += w->lanes) {
        room->unsorted[i] = (int32_t)w->cols[i];
        w->h[i] = w->g[i];
    }
    for (int i = w->lane; i < table->candidates; i += w->lanes) {
        const uint64_t merit = table->merits[i];
        int place = w->size;
        for (int j = 0; j < table->candidates; j++)
            place += table->merits[j] > merit;
        if (place >= size)
            continue;
        const int32_t col = room->unsorted[place] = (int32_t)(merit & INT32_MAX);
        w->h[place] = -table->sums[fsai_slot_of(table, col, false)] * inverse_diagonal[col];
    }
    SYNC_LANES();
    for (int i = w->lane; i < size; i += w->lanes) {
        int place = 0;
        for (int j = 0; j < size; j++)
            place += room->unsorted[j] < room->unsorted[i];
        room->cols[place] = room->unsorted[i];
        w->g[place] = w->h[i];
    }
    w->size = size;
}

TYPED void fsai_grow(const spri_fsai_search *search, double least_gain, int most, fsai_work *w,
                     fsai_search_room *room) {
    fsai_multiply(&search->a, w, &room->table);
    fsai_list_candidates(search->inverse_diagonal, least_gain, w, &room->table);
    fsai_take_best(search->inverse_diagonal, most, w, room);
}

TYPED void fsai_search_row(const spri_fsai_search *search, int64_t row, int lane, int lanes,
                           fsai_search_room *room) {
    /* Shares of the diagonal, and last of the pivot. These give the quickest solves on meshes of
     * tetrahedra, set-up counted; twice or half of any one changes their time by about 1%. */
    const double first_gain = 2.5e-3, second_gain = 4e-4, kept_weight = 2.5e-3;
    const double *inverse_diagonal = search->inverse_diagonal;
    fsai_work w = {lane, lanes, true, 1, room->cols, room->dense, room->g, room->h};
    SYNC_LANES(); /* the last row's room is in use until here */
    if (lane == 0) {
        room->cols[0] = row;
        room->g[0] = 1;
    }
    const double diagonal = 1 / inverse_diagonal[row];
    fsai_grow(search, first_gain * diagonal, SPRI_FSAI_SEARCHED_ROW / 2, &w, room);
    fsai_grow(search, second_gain * diagonal, SPRI_FSAI_SEARCHED_ROW, &w, room);
    const bool is_solved = fsai_solve(&search->a, &w);
    const double least = is_solved ? kept_weight * sqrt(squared(fsai_last_pivot(&w))) : 0;
    int32_t *is_kept = room->unsorted;
    for (int i = lane; i < w.size; i += lanes)
        is_kept[i] =
            i == w.size - 1 || (is_solved && squared(w.g[i]) > least * inverse_diagonal[w.cols[i]]);
    SYNC_LANES();
    for (int i = lane; i < w.size; i += lanes) {
        int place = 0;
        for (int j = 0; j < i; j++)
            place += is_kept[j];
        if (is_kept[i])
            search->cols[row * SPRI_FSAI_SEARCHED_ROW + place] = (int32_t)w.cols[i];
    }
}
