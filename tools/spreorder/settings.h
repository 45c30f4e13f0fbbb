/* The command line, parsed. */
#ifndef SPREORDER_TOOL_SETTINGS_H
#define SPREORDER_TOOL_SETTINGS_H

#include <spreorder/spreorder.h>

/* Sets of flags that a subcommand takes. */
enum {
    FLAGS_COMMON = 1 << 0,
    FLAGS_READ = 1 << 1,
    FLAGS_WRITE = 1 << 2,
    FLAGS_OUTPUT = 1 << 3,
    FLAGS_METHOD = 1 << 4,
    FLAGS_PERMUTATION = 1 << 5,
    FLAGS_SIDE = 1 << 6,
    FLAGS_INVERSE = 1 << 7,
    FLAGS_PRODUCT = 1 << 8,
    FLAGS_REPEAT = 1 << 9,
    FLAGS_GENERATE = 1 << 10,
    FLAGS_SEED = 1 << 11
};

enum { MAX_OPERANDS = 2 };

typedef struct settings {
    const char *operands[MAX_OPERANDS];
    int operand_count;
    bool help;
    bool version;
    bool json;
    bool quiet;
    bool explain;
    bool inverse;
    const char *device;
    const char *output;
    const char *method;
    const char *permutation;
    const char *column_permutation;
    const char *x;
    const char *id_map;
    const char *fields;
    int threads;
    int repeat;
    int decimal_mark;
    int output_layout;
    int64_t seed;
    int64_t size;
    int64_t device_mebibytes;
    spr_type type;
    spr_order order;
    spr_read_options read;
    spr_write_options write;
    spr_reorder_options reorder;
    spr_plan_options plan;
    spr_generate_options generate;
} settings;

/* Parses the words after the subcommand. Wrong usage is SPR_ERROR_ARGUMENT. */
spr_status parse_settings(int count, char **words, unsigned flag_sets, settings *parsed,
                          spr_error *error);

void print_flags(FILE *stream, unsigned flag_sets);

void set_error(spr_error *error, spr_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define FAIL(error, status, ...) (set_error(error, status, __VA_ARGS__), (status))

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const spr_status tried_ = (call);                                                          \
        if (tried_ != SPR_OK)                                                                      \
            return tried_;                                                                         \
    } while (0)

#endif
