#include "settings.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static spr_status store_choice(const flag *option, const char *text, void *field,
                               spr_error *error) {
    int choice = option->first;
    for (const char *word = option->value; *word; choice++) {
        const size_t length = strcspn(word, "|");
        if (strlen(text) == length && strncmp(text, word, length) == 0) {
            memcpy(field, &choice, sizeof choice);
            return SPR_OK;
        }
        word += length + (word[length] == '|');
    }
    return FAIL(error, SPR_ERROR_ARGUMENT, "--%s takes %s, not '%s'", option->name, option->value,
                text);
}

static spr_status store_number(const flag *option, const char *text, void *field,
                               spr_error *error) {
    char *end;
    errno = 0;
    const double real = option->kind == REAL ? strtod(text, &end) : 0;
    const int64_t integer = option->kind == REAL ? 0 : strtoll(text, &end, 10);
    if (errno || end == text || *end || !(real + (double)integer >= option->first) ||
        (option->kind == INT && integer > INT_MAX))
        return FAIL(error, SPR_ERROR_ARGUMENT, "--%s takes a %snumber of at least %d, not '%s'",
                    option->name, option->kind == REAL ? "" : "whole ", option->first, text);
    if (option->kind == REAL)
        *(double *)field = real;
    else if (option->kind == INT)
        *(int *)field = (int)integer;
    else
        *(int64_t *)field = integer;
    return SPR_OK;
}

static spr_status store(const flag *option, const char *text, settings *parsed, spr_error *error) {
    int at = 0;
    while (at < parsed->given_count && parsed->given[at].option != option)
        at++;
    parsed->given[at] = (given_flag){option, text};
    parsed->given_count += at == parsed->given_count;
    void *field = (char *)parsed + option->offset;
    switch (option->kind) {
    case SWITCH: *(bool *)field = true; return SPR_OK;
    case TEXT: *(const char **)field = text; return SPR_OK;
    case CHOICE: return store_choice(option, text, field, error);
    default: return store_number(option, text, field, error);
    }
}

bool is_given(const settings *chosen, const char *name) {
    for (int i = 0; i < chosen->given_count; i++)
        if (strcmp(chosen->given[i].option->name, name) == 0)
            return true;
    return false;
}

/* The flag that a word spells in full. getopt_long would take any unique start of a name, and a
 * script that relied on one would break when a flag is added. */
static const flag *flag_of(const char *word, unsigned flag_sets) {
    const char *name = word[1] == 'o'            ? "output"
                       : strcmp(word, "-h") == 0 ? "help"
                       : word[1] == '-'          ? word + 2
                                                 : "";
    for (const flag *each = FLAGS; each->name; each++)
        if ((each->set & flag_sets) && strlen(each->name) == strcspn(name, "=") &&
            strncmp(each->name, name, strlen(each->name)) == 0)
            return each;
    return NULL;
}

static spr_status parse_words(int count, char **words, unsigned flag_sets, settings *parsed,
                              spr_error *error) {
    enum { OPERAND = 1 };
    struct option known[MAX_LISTED + 1] = {{0}};
    int known_count = 0;
    for (const flag *each = FLAGS; each->name && known_count < MAX_LISTED; each++)
        if (each->set & flag_sets)
            known[known_count++] = (struct option){
                each->name, each->kind == SWITCH ? no_argument : required_argument, NULL, 0};
    for (;;) {
        const char *word = words[optind];
        const int found = getopt_long(count, words, "-:o:h", known, NULL);
        if (found == -1)
            break;
        if (found == OPERAND) {
            parsed->operands[parsed->operand_count++] = optarg;
            continue;
        }
        const flag *option = flag_of(word, flag_sets);
        /* "-output" is a slip, not a file called "utput". */
        if (!option || (word[1] == 'o' && word[2]))
            return FAIL(error, SPR_ERROR_ARGUMENT, "this command has no flag %s", word);
        if (found == ':')
            return FAIL(error, SPR_ERROR_ARGUMENT, "%s needs a value: %s", word, option->value);
        if (found == '?')
            return FAIL(error, SPR_ERROR_ARGUMENT, "--%s takes no value", option->name);
        TRY(store(option, option->kind == SWITCH ? NULL : optarg, parsed, error));
    }
    while (optind < count)
        parsed->operands[parsed->operand_count++] = words[optind++];
    return SPR_OK;
}

/* Up to three positive numbers between commas. Returns how many, or 0 if the text is not that. */
static int parse_list(const char *text, int64_t most, int64_t numbers[3]) {
    for (int count = 0; count < 3; count++) {
        char *end;
        numbers[count] = strtoll(text, &end, 10);
        if (numbers[count] < 1 || numbers[count] > most || (*end && *end != ','))
            return 0;
        if (!*end)
            return count + 1;
        text = end + 1;
    }
    return 0;
}

static spr_status settle_file_options(settings *parsed, spr_error *error) {
    spr_read_options *read = &parsed->read;
    int64_t fields[3] = {0};
    int64_t shape[3] = {0};
    if (parsed->fields && parse_list(parsed->fields, INT_MAX, fields) < 2)
        return FAIL(error, SPR_ERROR_ARGUMENT,
                    "--fields takes S,T or S,T,W and counts from 1, as in 1,2,4; not '%s'",
                    parsed->fields);
    if (parsed->shape && parse_list(parsed->shape, INT64_MAX, shape) != 2)
        return FAIL(error, SPR_ERROR_ARGUMENT, "--shape takes ROWS,COLS, not '%s'", parsed->shape);
    read->source_field = (int)fields[0];
    read->target_field = (int)fields[1];
    read->weight_field = (int)fields[2];
    memcpy(read->shape, shape, sizeof read->shape);
    read->decimal_mark = "\0.,"[parsed->decimal_mark];
    read->type = parsed->type;
    if (parsed->output_layout == SPR_DENSE) /* the flag's choices skip it */
        parsed->output_layout = SPR_BSR;
    parsed->write.mat_7_3 = parsed->mat_version;
    parsed->write.wide_indices = parsed->petsc_indices;
    return SPR_OK;
}

static spr_status find_method(const char *name, size_t length, const char **known,
                              spr_error *error) {
    for (int i = 0; (*known = spr_method_name(i)); i++)
        if (strlen(*known) == length && strncmp(name, *known, length) == 0)
            return SPR_OK;
    return FAIL(error, SPR_ERROR_ARGUMENT, "there is no method '%.*s'", (int)length, name);
}

static spr_status parse_methods(const char *list, settings *parsed, spr_error *error) {
    for (const char *name = list; parsed->method_count < MAX_LISTED; name++) {
        const size_t length = strcspn(name, ",");
        TRY(find_method(name, length, &parsed->methods[parsed->method_count++], error));
        name += length;
        if (!*name)
            return SPR_OK;
    }
    return FAIL(error, SPR_ERROR_ARGUMENT, "--methods takes at most %d names", MAX_LISTED);
}

spr_status parse_settings(int count, char **words, unsigned flag_sets, settings *parsed,
                          spr_error *error) {
    *parsed = (settings){.operands = words + 1,
                         .device = "auto",
                         .seed = 1,
                         .order = SPR_PERMUTED_ORDER,
                         .read = SPR_READ_OPTIONS_INIT,
                         .write = SPR_WRITE_OPTIONS_INIT,
                         .reorder = SPR_REORDER_OPTIONS_INIT,
                         .partition = SPR_PARTITION_OPTIONS_INIT,
                         .plan = SPR_PLAN_OPTIONS_INIT,
                         .solve = SPR_SOLVE_OPTIONS_INIT,
                         .generate = SPR_GENERATE_OPTIONS_INIT};
    TRY(parse_words(count, words, flag_sets, parsed, error));
    parsed->reorder.seed = parsed->partition.seed = parsed->generate.seed = (uint64_t)parsed->seed;
    parsed->reorder.kway_parts = parsed->reorder.metis_parts;
    parsed->reorder.kway_effort = parsed->partition.effort = parsed->reorder.rcm_effort;
    parsed->plan.order = parsed->order;
    parsed->reorder.products = &parsed->plan;
    TRY(settle_file_options(parsed, error));
    if (parsed->method_list)
        TRY(parse_methods(parsed->method_list, parsed, error));
    return parsed->method
               ? find_method(parsed->method, strlen(parsed->method), &parsed->method, error)
               : SPR_OK;
}
