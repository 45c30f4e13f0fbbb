/* Each thread in turn reads a piece of whole lines, parses it while the others read and parse, and
 * in the same turn appends what it found. The file is never in memory as a whole. */
#include "io/text/parse_lines.h"

#include <pthread.h>

enum { PIECE_BYTES = 1 << 18 }; /* with its entries, it stays in a core's cache */

typedef struct piece {
    spri_buffer text;
    size_t capacity;
    size_t length;
    int64_t index;
    int64_t lines;
    spri_batch batch;
    spr_error error; /* of reading, or else of parsing */
    bool is_endless;
} piece;

typedef struct pipeline {
    const spri_reader *reader;
    spri_line_parser parser;
    spri_batch *all;

    pthread_mutex_t reading; /* guards the input and these */
    int64_t next_piece;
    bool input_done;

    pthread_mutex_t appending; /* guards `all` and these */
    pthread_cond_t piece_appended;
    int64_t appended;
    int64_t lines;
    spr_status status;
} pipeline;

void spri_batch_release(spri_batch *batch) {
    spri_entries_release(&batch->entries);
    spri_entries_release(&batch->weights);
}

static spr_status make_room(spr_context *context, piece *mine, size_t more) {
    if (mine->length + more <= mine->capacity)
        return SPR_OK;
    const size_t capacity = 2 * mine->length + more;
    spri_buffer larger;
    SPRI_TRY(spri_buffer_create(context, (int64_t)capacity, 1, &larger, &mine->error));
    if (mine->length > 0)
        memcpy(larger.data, mine->text.data, mine->length);
    spri_buffer_release(&mine->text);
    mine->text = larger;
    mine->capacity = capacity;
    return SPR_OK;
}

/* Takes whole lines: all that end within a piece's length, or one longer line. */
static spr_status read_piece(const pipeline *job, piece *mine) {
    spri_input *input = job->reader->input;
    for (mine->length = 0; (int64_t)mine->length <= job->parser.longest_line;) {
        spri_text ahead;
        SPRI_TRY(spri_input_peek(input, PIECE_BYTES, &ahead, &mine->error));
        const size_t available = (size_t)spri_min((int64_t)spri_text_length(ahead), PIECE_BYTES);
        const char *newline = memrchr(ahead.at, '\n', available);
        const size_t taken = newline ? (size_t)(newline + 1 - ahead.at) : available;
        SPRI_TRY(make_room(job->reader->context, mine, PIECE_BYTES + SPRI_TEXT_SLACK));
        memcpy((char *)mine->text.data + mine->length, ahead.at, taken);
        input->begin += taken;
        mine->length += taken;
        memset((char *)mine->text.data + mine->length, 0, SPRI_TEXT_SLACK);
        if (newline || taken == 0)
            return SPR_OK;
    }
    mine->is_endless = true;
    return SPRI_FAIL(&mine->error, SPR_ERROR_PARSE, "no end within %" PRId64 " bytes",
                     job->parser.longest_line);
}

static spr_status parse_piece(const pipeline *job, piece *mine, int64_t record_limit,
                              spr_error *error) {
    spri_batch *batch = &mine->batch;
    batch->entries.coo.nnz = batch->weights.coo.nnz = batch->records = mine->lines = 0;
    batch->record_limit = record_limit;
    spri_text text = {mine->text.data, (char *)mine->text.data + mine->length};
    while (text.at < text.end) {
        if (record_limit == INT64_MAX) {
            const int64_t plain =
                spri_take_plain_entries(&job->parser.plain, &text, &batch->entries);
            mine->lines += plain;
            batch->records += plain;
            if (text.at == text.end)
                break;
        }
        mine->lines++;
        SPRI_TRY(job->parser.parse(job->parser.format, spri_take_line(&text), batch, error));
    }
    return SPR_OK;
}

/* A piece is parsed before it is known how many records precede it. If it then turns out to hold
 * too many, or a fault, it is parsed again with the true limit. */
static spr_status append_piece(pipeline *job, piece *mine, spr_status parsed, double fraction) {
    spr_error *error = job->reader->error;
    spri_batch *all = job->all;
    if (mine->error.status != SPR_OK) {
        spri_error_copy(error, &mine->error);
        return mine->is_endless ? spri_on_line(job->lines + 1, SPR_ERROR_PARSE, error)
                                : mine->error.status;
    }
    const int64_t room = all->record_limit - all->records;
    if (parsed != SPR_OK || mine->batch.records > room) {
        const spr_status status = parse_piece(job, mine, room, error);
        SPRI_TRY(spri_on_line(job->lines + mine->lines, status, error));
    }
    SPRI_TRY(spri_entries_append(&all->entries, &mine->batch.entries,
                                 job->parser.rows_count_records ? all->records : 0, error));
    SPRI_TRY(spri_entries_append(&all->weights, &mine->batch.weights, 0, error));
    all->records += mine->batch.records;
    job->lines += mine->lines;
    return spri_progress_tell(job->reader->progress, "reading", fraction, error);
}

/* False when there is no more to do. */
static bool take_piece(pipeline *job, piece *mine) {
    pthread_mutex_lock(&job->reading);
    const bool started = !job->input_done;
    if (started) {
        mine->index = job->next_piece++;
        job->input_done = read_piece(job, mine) != SPR_OK || mine->length == 0;
    }
    const double fraction = spri_input_fraction(job->reader->input);
    pthread_mutex_unlock(&job->reading);
    if (!started)
        return false;

    const spr_status parsed =
        mine->error.status == SPR_OK ? parse_piece(job, mine, INT64_MAX, NULL) : SPR_OK;

    pthread_mutex_lock(&job->appending);
    while (job->appended != mine->index)
        pthread_cond_wait(&job->piece_appended, &job->appending);
    if (job->status == SPR_OK)
        job->status = append_piece(job, mine, parsed, fraction);
    const bool healthy = job->status == SPR_OK;
    job->appended++;
    pthread_cond_broadcast(&job->piece_appended);
    pthread_mutex_unlock(&job->appending);
    return healthy;
}

static spri_entries wide_list_like(const spri_entries *list, spr_context *context) {
    return spri_entries_of(context, list->coo.type, list->coo.layout == SPR_COO, true);
}

spr_status spri_parse_lines(const spri_reader *reader, spri_line_parser parser, spri_batch *all) {
    const spri_input *input = reader->input;
    if (parser.longest_line == 0)
        parser.longest_line = SPRI_WINDOW;
    /* A file of known size bounds its entries, at two bytes a number, so room can be had at once.
     */
    if (input->size >= 0 && all->entries.expected > 0)
        SPRI_TRY(spri_entries_reserve(
            &all->entries, spri_min(all->entries.expected, input->size / 2 + 1), reader->error));
    pipeline job = {.reader = reader,
                    .parser = parser,
                    .all = all,
                    .reading = PTHREAD_MUTEX_INITIALIZER,
                    .appending = PTHREAD_MUTEX_INITIALIZER,
                    .piece_appended = PTHREAD_COND_INITIALIZER,
                    .lines = input->lines_taken};
    const int64_t pieces = input->ended ? input->pulled / PIECE_BYTES + 1 : INT32_MAX;
#pragma omp parallel num_threads((int)spri_min(spr_context_threads(reader->context), pieces))
    {
        piece mine = {.batch = {.entries = wide_list_like(&all->entries, reader->context),
                                .weights = wide_list_like(&all->weights, reader->context)}};
        while (take_piece(&job, &mine)) {
        }
        spri_batch_release(&mine.batch);
        spri_buffer_release(&mine.text);
    }
    return job.status;
}
