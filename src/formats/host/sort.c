#include "formats/host/sort.h"

enum { INSERTION_LIMIT = 32, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, LANES = 8 };

static void insertion_sort(spri_keyed *items, int64_t count) {
    for (int64_t i = 1; i < count; i++) {
        const spri_keyed moving = items[i];
        int64_t at = i;
        for (; at > 0 && items[at - 1].key > moving.key; at--)
            items[at] = items[at - 1];
        items[at] = moving;
    }
}

static void sort_by_digit(const spri_keyed *from, spri_keyed *to, int64_t count, int shift) {
    int64_t next[DIGITS] = {0};
    for (int64_t i = 0; i < count; i++)
        next[(from[i].key >> shift) % DIGITS]++;
    int64_t total = 0;
    for (int digit = 0; digit < DIGITS; digit++) {
        total += next[digit];
        next[digit] = total - next[digit];
    }
    for (int64_t i = 0; i < count; i++)
        to[next[(from[i].key >> shift) % DIGITS]++] = from[i];
}

/* A radix sort that skips the digits in which all keys agree. */
spri_keyed *spri_sort_keyed(spri_keyed *items, spri_keyed *spare, int64_t count) {
    if (count <= INSERTION_LIMIT) {
        insertion_sort(items, count);
        return items;
    }
    uint64_t differing = 0;
    bool sorted = true;
    for (int64_t i = 1; i < count; i++) {
        differing |= items[i].key ^ items[0].key;
        sorted &= items[i - 1].key <= items[i].key;
    }
    for (int shift = 0; shift < 64 && !sorted; shift += DIGIT_BITS) {
        if ((differing >> shift) % DIGITS == 0)
            continue;
        sort_by_digit(items, spare, count, shift);
        spri_keyed *emptied = items;
        items = spare;
        spare = emptied;
    }
    return items;
}

typedef int32_t lanes __attribute__((vector_size(LANES * sizeof(int32_t))));

/* Ranks eight keys at a time. A true comparison is -1 in its lane. */
SPRI_VECTORISED static void rank_keys(const int32_t *keys, int count, int32_t *rank) {
    const lanes lane = {0, 1, 2, 3, 4, 5, 6, 7};
    for (int first = 0; first < count; first += LANES) {
        const int end = (int)spri_min(first + LANES, count);
        lanes mine = {0};
        lanes smaller = {0};
        for (int i = 0; i < LANES; i++)
            mine[i] = keys[spri_min(first + i, count - 1)];
        for (int j = 0; j < first; j++)
            smaller -= keys[j] <= mine;
        for (int j = first; j < end; j++)
            smaller -= (keys[j] < mine) | ((keys[j] == mine) & (j - first < lane));
        for (int j = end; j < count; j++)
            smaller -= keys[j] < mine;
        /* The caller's room is at least eight times the row, so a whole vector fits. */
        memcpy(rank + first, &smaller, sizeof smaller);
    }
}

void spri_rank_keys(const int32_t *keys, int count, int32_t *rank) {
    rank_keys(keys, count, rank);
}
