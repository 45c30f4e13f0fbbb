/** @file
 * Reading and writing files. docs/file-formats.md describes each format and the limits. */
#ifndef SPREORDER_IO_H
#define SPREORDER_IO_H

#include "spreorder/array.h"
#include "spreorder/ordering.h"

#include <stdio.h>

SPR_BEGIN_C

/** A file format. */
typedef enum spr_format {
    SPR_FORMAT_AUTO = 0,           /**< reading: by content, then by name. Writing: by name */
    SPR_FORMAT_MATRIX_MARKET = 1,  /**< .mtx, sparse or dense */
    SPR_FORMAT_EDGE_LIST = 2,      /**< written with blanks between the fields */
    SPR_FORMAT_CSV = 3,            /**< an edge list, written with commas */
    SPR_FORMAT_TSV = 4,            /**< an edge list, written with tabs */
    SPR_FORMAT_METIS = 5,          /**< METIS's graph files */
    SPR_FORMAT_HARWELL_BOEING = 6, /**< Rutherford-Boeing too; read only */
    SPR_FORMAT_NPZ = 7,            /**< SciPy's sparse matrices */
    SPR_FORMAT_NPY = 8,            /**< NumPy's dense arrays */
    SPR_FORMAT_TEXT = 9,           /**< a dense array, a row a line */
    SPR_FORMAT_MAT = 10,           /**< MATLAB's .mat */
    SPR_FORMAT_PETSC = 11,         /**< PETSc's binary matrices and vectors */
    SPR_FORMAT_DIMACS = 12         /**< the graphs of the DIMACS challenges; read only */
} spr_format;

/** Whether the first row of a table names the columns. */
typedef enum spr_header {
    SPR_HEADER_AUTO = 0,    /**< found from the file */
    SPR_HEADER_PRESENT = 1, /**< the first row holds names */
    SPR_HEADER_ABSENT = 2   /**< the first row holds data */
} spr_header;

/** A static string for `format`, such as "mtx"; NULL for a value outside the enum. */
SPR_API const char *spr_format_name(spr_format format);

/** A static string for `symmetry`, such as "skew-symmetric"; NULL for a value outside the enum. */
SPR_API const char *spr_symmetry_name(spr_symmetry symmetry);

/** The format that the ending of the file `name` stands for, or SPR_FORMAT_AUTO if none. */
SPR_API spr_format spr_format_of_name(const char *name);

/** Where bytes come from. Make one with spr_from_path, spr_from_stream or spr_from_memory; it
 * copies nothing. Compression and archives are found from the content. */
typedef struct spr_source {
    const char *name; /**< appears in messages, and hints at the format */
    FILE *stream;     /**< NULL for a path or memory */
    const void *data; /**< NULL for a path or a stream */
    size_t bytes;     /**< the length of `data` */
} spr_source;

/** A source that reads the file at `path`. */
SPR_API spr_source spr_from_path(const char *path);

/** A source that reads `stream`, and is called `name`. The stream stays yours to close. */
SPR_API spr_source spr_from_stream(FILE *stream, const char *name);

/** A source that reads `bytes` of host memory at `data`, and is called `name`. */
SPR_API spr_source spr_from_memory(const void *data, size_t bytes, const char *name);

/** Where bytes go; the name's ending picks the format and the compression. A path is written
 * beside its target, synced and renamed into place, so a failure or a power cut leaves the old file
 * or the new one, whole. For a memory buffer, pass a stream from open_memstream. */
typedef struct spr_sink {
    const char *name; /**< the path, or what to call the stream */
    FILE *stream;     /**< NULL for a path */
} spr_sink;

/** A sink that replaces the file at `path`. */
SPR_API spr_sink spr_to_path(const char *path);

/** A sink that writes to `stream`, and is called `name`. The stream stays yours to close. */
SPR_API spr_sink spr_to_stream(FILE *stream, const char *name);

/** Outputs that replace their targets only once all are written. Add each path before the work, so
 * that one which cannot be written fails early, and give its sink to one writer. Commit if all went
 * well; freeing discards what is not committed. Either ends the sinks. */
typedef struct spr_staging spr_staging;

/** Makes a new, empty `staging`.
 * @return SPR_OK, or one of the common errors. */
SPR_API spr_status spr_staging_create(spr_staging **staging, spr_error *error);

/** Opens a temporary file for `path` in `staging`, and sets `sink` to write to it.
 * @retval SPR_ERROR_IO The path cannot be written.
 * @retval SPR_ERROR_ARGUMENT An earlier path of the staging leads to the same file. */
SPR_API spr_status spr_staging_add(spr_staging *staging, const char *path, spr_sink *sink,
                                   spr_error *error);

/** Moves every file of `staging` into its place.
 * @retval SPR_ERROR_IO A file could not be completed or moved. */
SPR_API spr_status spr_staging_commit(spr_staging *staging, spr_error *error);

/** Frees `staging`, and discards the files that it has not committed. */
SPR_API void spr_staging_free(spr_staging *staging);

/** A list of strings on the host, one for each row. It is immutable, so threads may share one.
 * Give it to a writer as `row_names` or `column_names`. */
typedef struct spr_names spr_names; /**< see names.h */

/** What a file holds besides the matrix. A successful read replaces its contents. What its getters
 * return lasts until the next read, and is not yours to free. */
typedef struct spr_metadata spr_metadata;

/** Makes a new, empty `metadata`, for a reader's options.
 * @return SPR_OK, or one of the common errors. */
SPR_API spr_status spr_metadata_create(spr_metadata **metadata, spr_error *error);

/** Frees `metadata`, and all that its getters returned. */
SPR_API void spr_metadata_free(spr_metadata *metadata);

/** The format of the file that `metadata` describes. */
SPR_API spr_format spr_metadata_format(const spr_metadata *metadata);

/** The symmetry with which the file of `metadata` was stored. */
SPR_API spr_symmetry spr_metadata_symmetry(const spr_metadata *metadata);

/** Whether the file of `metadata` holds a dense array. */
SPR_API bool spr_metadata_is_dense(const spr_metadata *metadata);

/** Whether the file of `metadata` holds data that the read left out, such as other variables or
 * further columns. Writing the matrix over that file would lose them. */
SPR_API bool spr_metadata_is_partial(const spr_metadata *metadata);

/** The rows or the columns, as `side` says, of the blocks in a BSR file. It is 0 if `metadata`
 * describes any other file. */
SPR_API int64_t spr_metadata_block_size(const spr_metadata *metadata, spr_side side);

/** The lines of comments in the file of `metadata`, or "". */
SPR_API const char *spr_metadata_comments(const spr_metadata *metadata);

/** A line for each assumption that the file of `metadata` forced, naming the option that changes
 * it. It is "" for a file that left no doubt. */
SPR_API const char *spr_metadata_notes(const spr_metadata *metadata);

/** The same lines one by one, each with its advice as data. This is note `index` of `metadata`,
 * from 0, or NULL once that is past the last. */
SPR_API const spr_error *spr_metadata_note(const spr_metadata *metadata, int index);

/** A METIS graph's weights, as a host array of i64 with a row for each vertex. It is NULL if
 * `metadata` has none. */
SPR_API const spr_array *spr_metadata_vertex_weights(const spr_metadata *metadata);

/** Options for the readers. One that cannot apply to the file's format is refused, except for
 * `decimal_mark` and `max_dimension`. */
typedef struct spr_read_options {
    size_t size;       /**< set by the initial value */
    spr_format format; /**< SPR_FORMAT_AUTO finds it */
    spr_layout layout; /**< of the matrix returned. SPR_BSR keeps a BSR file's blocks */
    bool keep_dense;   /**< a dense file then gives SPR_DENSE, whatever `layout` says */
    spr_type type;     /**< SPR_TYPE_AUTO: the file's */
    spr_widths widths; /**< of the offsets and the indices */
    /** The file holds one triangle of a matrix with this symmetry, or with SPR_GENERAL the whole
     * matrix. This overrides what the file says, and stands in for a Matrix Market banner. */
    spr_symmetry symmetry;
    /** A file of an archive or a variable of a .mat file, such as "A_b" or "*_b". "*_b" also finds
     * the right-hand side in a .mat, PETSc or Harwell-Boeing file. NULL: the main matrix. */
    const char *member;

    /* For edge lists. */
    int index_base;    /**< the id of row 0; -1: as the format or the file has it */
    bool compact;      /**< number the ids or names that occur from 0 */
    bool symmetrize;   /**< give each edge its reverse, unless that is listed too */
    spr_header header; /**< whether the first row names the columns */
    char decimal_mark; /**< '.' or ','; 0: found from the file */
    /** The field with an edge's row, counted from 1. With all three 0: by the header's names, else
     * the first three. With the others set, a weight field of 0 gives a pattern. */
    int source_field;
    int target_field; /**< the field with an edge's column */
    int weight_field; /**< the field with its value */

    /** Accepts this many rows or columns however few entries back them. 0: the default limit. */
    int64_t max_dimension;

    spr_metadata *metadata;   /**< filled in, if set */
    spr_progress_fn progress; /**< may be NULL */
    void *progress_user;      /**< passed to `progress` */

    /** An edge list's rows and columns. Both 0: as the file declares, else by its largest id. */
    int64_t shape[2];
    /** An edge with no weight gets the number of times that it is listed. */
    bool count_repeats;
    /** `type` only says how to parse the values, and the matrix is not cast to it afterwards. */
    bool keep_type;
    /** The metadata keeps a plain-text or .npy array's bytes, for spr_metadata_write_permuted. */
    bool keep_bytes;
} spr_read_options;
/** The initial value of an spr_read_options. */
#define SPR_READ_OPTIONS_INIT                                                                      \
    {                                                                                              \
        sizeof(spr_read_options), SPR_FORMAT_AUTO, SPR_CSR, false, SPR_TYPE_AUTO, SPR_WIDTHS_AUTO, \
            SPR_SYMMETRY_AUTO, NULL, -1, false, false, SPR_HEADER_AUTO, 0, 0, 0, 0, 0, NULL, NULL, \
            NULL, {0, 0}, false, false, false                                                      \
    }

/** Options for the writers. One that cannot apply to the format is refused, except for `comments`
 * and `vertex_weights`. */
typedef struct spr_write_options {
    size_t size;       /**< set by the initial value */
    spr_format format; /**< SPR_FORMAT_AUTO finds it */
    /** Matrix Market: stores one triangle, and fails unless the matrix has this symmetry.
     * SPR_SYMMETRY_AUTO stores one if it has any. */
    spr_symmetry symmetry;
    int index_base;                  /**< edge lists: the id of row 0 */
    const char *comments;            /**< lines of text, for formats that have comments */
    const spr_array *vertex_weights; /**< METIS: integers, a row a vertex */
    bool as_graph;            /**< METIS: writes the pattern of A + A^T, without its diagonal */
    spr_progress_fn progress; /**< may be NULL */
    void *progress_user;      /**< passed to `progress` */

    /** An edge list is written with these in place of its sources, and a plain-text array with one
     * before each row. */
    const spr_names *row_names;
    const spr_names *column_names; /**< an edge list's targets; NULL: the same as `row_names` */
    bool wide_indices;             /**< PETSc: for a build with 64-bit indices */
    bool mat_7_3;                  /**< .mat: version 7.3, which variables over 2 GiB get anyway */
    /** A plain-text array of several columns gets no "# dense:" line, without which it reads back
     * as a matrix only as SPR_FORMAT_TEXT. */
    bool bare_rows;
} spr_write_options;
/** The initial value of an spr_write_options. */
#define SPR_WRITE_OPTIONS_INIT                                                                     \
    {                                                                                              \
        sizeof(spr_write_options), SPR_FORMAT_AUTO, SPR_GENERAL, 0, NULL, NULL, false, NULL, NULL, \
            NULL, NULL, false, false, false                                                        \
    }

/** Reads `source` into a new `matrix` on `context`. The file may be sparse or dense.
 * @retval SPR_ERROR_IO The system cannot read the source.
 * @retval SPR_ERROR_PARSE The file is malformed. The message gives the place.
 * @retval SPR_ERROR_RANGE A value does not fit its type, or a size is beyond `max_dimension`.
 * @retval SPR_ERROR_UNSUPPORTED This build lacks the part that reads such files. */
SPR_API spr_status spr_matrix_read(spr_context *context, spr_source source,
                                   const spr_read_options *options, spr_matrix **matrix,
                                   spr_error *error);

/** Reads `source` into a new `array` on `context`. The file may be sparse or dense, and the array
 * keeps its shape.
 * @return The errors of spr_matrix_read. */
SPR_API spr_status spr_array_read(spr_context *context, spr_source source,
                                  const spr_read_options *options, spr_array **array,
                                  spr_error *error);

/** Writes `matrix` to `sink`. Numbers get the fewest digits that read back to the same bits.
 * @retval SPR_ERROR_IO The system cannot write.
 * @retval SPR_ERROR_ARGUMENT The name shows no format, or an option does not apply to the
 * format.
 * @retval SPR_ERROR_DATA The matrix lacks the symmetry that the options or the format need.
 * @retval SPR_ERROR_RANGE The format cannot hold a value or an index.
 * @retval SPR_ERROR_UNSUPPORTED The format is only read, or this build lacks the part that
 * writes it. */
SPR_API spr_status spr_matrix_write(const spr_matrix *matrix, spr_sink sink,
                                    const spr_write_options *options, spr_error *error);

/** Writes `array` to `sink`. Numbers get the fewest digits that read back to the same bits.
 * @return The errors of spr_matrix_write. */
SPR_API spr_status spr_array_write(const spr_array *array, spr_sink sink,
                                   const spr_write_options *options, spr_error *error);

/** Writes to `sink` the file that `metadata` kept under `keep_bytes`, with its rows and columns
 * moved by `ordering`. Nothing else changes: not its header, its comments, its type or how a
 * number is spelt.
 * @retval SPR_ERROR_IO The system cannot write.
 * @retval SPR_ERROR_MISMATCH The ordering is for another shape. */
SPR_API spr_status spr_metadata_write_permuted(const spr_metadata *metadata,
                                               const spr_ordering *ordering, spr_sink sink,
                                               spr_error *error);

/** Checks a file's `name` and `options` for a matrix, or with `is_array` for an array. It touches
 * no file.
 * @return The error that a writer would give for those alone. */
SPR_API spr_status spr_write_check(const char *name, const spr_write_options *options,
                                   bool is_array, spr_error *error);

/** Writes `bytes` of host memory at `data` to `sink`, as safely as a matrix, and compressed if the
 * name asks for that.
 * @retval SPR_ERROR_IO The system cannot write. */
SPR_API spr_status spr_bytes_write(const void *data, size_t bytes, spr_sink sink, spr_error *error);

SPR_END_C
#endif
