/* Numbering the vertices that occur in a list of edges. While the list is read, an end is an id
 * less the base, or a negative token that stands for any other text. */
#ifndef SPRI_IO_EDGES_VERTICES_H
#define SPRI_IO_EDGES_VERTICES_H

#include "io/names.h"
#include "io/reader.h"

#include <pthread.h>

enum { SPRI_SHARDS = 64 }; /* enough that threads seldom wait for one */

typedef struct spri_shard {
    pthread_mutex_t lock;
    spr_names *names;
    spri_buffer slots; /* open addressing: 1 + a row of `names`, or 0 */
    int64_t capacity;
} spri_shard;

typedef struct spri_dictionary {
    spr_context *context;
    char separator; /* of the file */
    spri_shard shards[SPRI_SHARDS];
} spri_dictionary;

void spri_dictionary_begin(spri_dictionary *dictionary, spr_context *context, char separator);
void spri_dictionary_release(spri_dictionary *dictionary);

/* The token for a name. Threads may call this at once. */
spr_status spri_token_of(spri_dictionary *dictionary, spri_text name, int64_t *token,
                         spr_error *error);

/* Renumbers the ends from 0, numbers in their order and then names in that of their bytes, and
 * keeps what they were as metadata. The dictionary may be NULL if there are no tokens. */
spr_status spri_compact_vertices(spri_reader *reader, const spri_dictionary *dictionary,
                                 int64_t base, spr_matrix *coo);

#endif
