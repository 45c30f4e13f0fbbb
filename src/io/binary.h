/* Steps that the binary formats share. */
#ifndef SPRI_IO_BINARY_H
#define SPRI_IO_BINARY_H

#include "io/reader.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the binary formats assume a little-endian host"
#endif

enum { SPRI_STEP_BYTES = 1 << 24 }; /* between reports of progress */

/* Extends a buffer from `have` bytes to `bytes`. It grows with what has arrived, unless the file's
 * size vouches for it. Release it even if this fails. */
spr_status spri_read_bytes(spri_reader *reader, int64_t have, int64_t bytes, spri_buffer *buffer);

/* Between big-endian and little-endian. */
void spri_swap_bytes(char *data, int64_t bytes, int64_t word);

#endif
