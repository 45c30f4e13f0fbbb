/* MATLAB's .mat files. Each version's reader offers its variables to a choice, and loads the one
 * that wins; each version's writer saves one variable. */
#ifndef SPRI_IO_MAT_MAT_H
#define SPRI_IO_MAT_MAT_H

#include "io/reader.h"
#include "io/writer.h"

/* MATLAB's own numbers for how an element is stored, and for a variable's class. */
enum {
    SPRI_MI_INT8 = 1,
    SPRI_MI_UINT8,
    SPRI_MI_INT16,
    SPRI_MI_UINT16,
    SPRI_MI_INT32,
    SPRI_MI_UINT32,
    SPRI_MI_SINGLE,
    SPRI_MI_DOUBLE = 9,
    SPRI_MI_INT64 = 12,
    SPRI_MI_UINT64,
    SPRI_MI_MATRIX,
    SPRI_MI_COMPRESSED
};
enum {
    SPRI_MX_STRUCT = 2,
    SPRI_MX_SPARSE = 5,
    SPRI_MX_DOUBLE,
    SPRI_MX_SINGLE,
    SPRI_MX_UINT8 = 9,
    SPRI_MX_INT32 = 12,
    SPRI_MX_INT64 = 14,
    SPRI_MX_UINT64
};
enum { SPRI_MAT_COMPLEX = 0x800, SPRI_MAT_LOGICAL = 0x200 };
enum { SPRI_MAT_HEADER = 128, SPRI_MAT_NAME = 256 };
enum { SPRI_MAT_DEPTH = 16 }; /* structs nested more deeply are passed over, to spare the stack */

/* The bytes of one number, or 0 if `storage` is not for numbers. */
static inline int64_t spri_mat_size_of(uint32_t storage) {
    static const int SIZES[] = {0, 1, 1, 2, 2, 4, 4, 4, 0, 8, 0, 0, 8, 8};
    return storage <= SPRI_MI_UINT64 ? SIZES[storage] : 0;
}

/* Numbers in the host's byte order. MATLAB stores them in any type that holds them. */
typedef struct spri_mat_part {
    uint32_t storage;
    int64_t count;
    spri_buffer buffer;
} spri_mat_part;

enum { SPRI_MAT_ROWS, SPRI_MAT_OFFSETS, SPRI_MAT_REAL, SPRI_MAT_IMAG, SPRI_MAT_PARTS };

typedef struct spri_mat_variable {
    char name[SPRI_MAT_NAME]; /* after those of its structs, as in Problem.aux.M */
    uint32_t kind;
    uint32_t flags;
    bool has_triplets; /* version 4: columns in place of offsets, and indices from 1 */
    int64_t rows;
    int64_t cols;
    spri_mat_part parts[SPRI_MAT_PARTS];
} spri_mat_variable;

typedef struct spri_mat_choice {
    spri_reader *reader;
    spri_mat_variable best;
    int rank;
    int rivals; /* of the same rank */
    int sparse_count;
    int variables; /* of any kind but structs */
    char listing[300];
} spri_mat_choice;

/* choice.c. Names a variable or a field; `parent` is "" for the first. */
void spri_mat_name(spri_mat_variable *variable, const char *parent, const char *name,
                   int64_t length);

/* Takes in a variable that has no parts yet. If it is now `best`, the caller loads those. */
bool spri_mat_offer(spri_mat_choice *choice, const spri_mat_variable *variable);

/* Fails unless one variable has won. */
spr_status spri_mat_settle(const spri_mat_choice *choice);

void spri_mat_release(spri_mat_variable *variable);

/* deliver.c. Checks a loaded variable, and makes it the reader's matrix or array. */
spr_status spri_mat_deliver(spri_reader *reader, spri_mat_variable *variable);

/* read.c reads versions 4 and 5, and write.c writes version 5. Version 7.3 is HDF5, and is left to
 * matio.c. */
spr_status spri_mat_load_7_3(spri_mat_choice *choice);
spr_status spri_mat_save_7_3(spri_writer *writer, const spri_mat_variable *variable);

#endif
