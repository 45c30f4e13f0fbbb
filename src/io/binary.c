#include "io/binary.h"

enum { GROWTH = 8 }; /* large, since each step copies all that came before */

spr_status spri_read_bytes(spri_reader *reader, int64_t have, int64_t bytes, spri_buffer *buffer) {
    const int64_t vouched = spri_max(reader->input->size, SPRI_WINDOW);
    for (int64_t capacity = have; have < bytes || !buffer->data;) {
        if (have == capacity) {
            spri_buffer larger;
            capacity =
                have < bytes / GROWTH ? spri_min(spri_max(GROWTH * have, vouched), bytes) : bytes;
            SPRI_TRY(spri_buffer_create(reader->context, capacity, 1, &larger, reader->error));
            if (have > 0)
                spri_parallel_copy(reader->context, larger.data, buffer->data, (size_t)have);
            spri_buffer_release(buffer);
            *buffer = larger;
        }
        size_t got;
        SPRI_TRY(spri_input_read(reader->input, (char *)buffer->data + have,
                                 (size_t)spri_min(capacity - have, SPRI_STEP_BYTES), &got,
                                 reader->error));
        if (got == 0 && have < bytes)
            return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                             "the array is cut short: %" PRId64 " bytes promised, %" PRId64
                             " found",
                             bytes, have);
        have += (int64_t)got;
        SPRI_TRY(spri_progress_tell(reader->progress, "reading", spri_input_fraction(reader->input),
                                    reader->error));
    }
    return SPR_OK;
}

SPRI_INLINE void swap_words(char *data, int64_t bytes, int64_t word) {
    for (int64_t first = 0; first < bytes; first += word) {
        uint64_t bits = 0;
        memcpy(&bits, data + first, (size_t)word);
        bits = __builtin_bswap64(bits) >> (64 - 8 * word);
        memcpy(data + first, &bits, (size_t)word);
    }
}

void spri_swap_bytes(char *data, int64_t bytes, int64_t word) {
    switch (word) {
    case 8: swap_words(data, bytes, 8); break;
    case 4: swap_words(data, bytes, 4); break;
    case 2: swap_words(data, bytes, 2); break;
    default: break;
    }
}
