#include "settings.h"

#include <errno.h>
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

/* Parses the flag at words[*at], and steps over its value. */
static spr_status parse_flag(int count, char **words, int *at, unsigned flag_sets, settings *parsed,
                             spr_error *error) {
    const char *word = words[*at];
    const char *name = strcmp(word, "-o") == 0   ? "output"
                       : strcmp(word, "-h") == 0 ? "help"
                                                 : word + 2;
    const size_t length = strcspn(name, "=");
    const flag *option = NULL;
    for (int i = 0; FLAGS[i].name && (word[1] == '-' || name != word + 2); i++)
        if ((FLAGS[i].set & flag_sets) && strlen(FLAGS[i].name) == length &&
            strncmp(FLAGS[i].name, name, length) == 0)
            option = &FLAGS[i];
    if (!option)
        return FAIL(error, SPR_ERROR_ARGUMENT, "this command has no flag %s", word);
    const bool shapes =
        option->set & (FLAGS_READ | FLAGS_TUNING | FLAGS_METIS | FLAGS_SEED | FLAGS_SIDE);
    const int word_count = option->kind == SWITCH || name[length] || *at + 1 == count ? 1 : 2;
    for (int i = 0; shapes && i < word_count && parsed->shaping_count < MAX_LISTED; i++)
        parsed->shaping[parsed->shaping_count++] = words[*at + i];
    void *field = (char *)parsed + option->offset;
    if (option->kind == SWITCH) {
        *(bool *)field = true;
        return name[length] ? FAIL(error, SPR_ERROR_ARGUMENT, "--%s takes no value", option->name)
                            : SPR_OK;
    }
    const char *text = name[length] ? name + length + 1 : ++*at < count ? words[*at] : NULL;
    if (!text)
        return FAIL(error, SPR_ERROR_ARGUMENT, "%s needs a value: %s", word, option->value);
    if (option->kind == TEXT) {
        *(const char **)field = text;
        return SPR_OK;
    }
    return (option->kind == CHOICE ? store_choice : store_number)(option, text, field, error);
}

static spr_status parse_fields(const char *text, spr_read_options *read, spr_error *error) {
    int *const fields[] = {&read->source_field, &read->target_field, &read->weight_field};
    char *end = (char *)text;
    int count = 0;
    for (bool more = true; more && count < 3; count++) {
        const long field = strtol(end + (count > 0), &end, 10);
        if (field < 1 || field > INT_MAX)
            return FAIL(error, SPR_ERROR_ARGUMENT, "--fields counts from 1, as in 1,2,4");
        *fields[count] = (int)field;
        more = *end == ',';
    }
    if (*end || count < 2)
        return FAIL(error, SPR_ERROR_ARGUMENT, "--fields takes S,T or S,T,W, not '%s'", text);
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
    *parsed = (settings){.operands = words,
                         .device = "auto",
                         .seed = 1,
                         .order = SPR_PERMUTED_ORDER,
                         .read = SPR_READ_OPTIONS_INIT,
                         .write = SPR_WRITE_OPTIONS_INIT,
                         .reorder = SPR_REORDER_OPTIONS_INIT,
                         .plan = SPR_PLAN_OPTIONS_INIT,
                         .solve = SPR_SOLVE_OPTIONS_INIT,
                         .generate = SPR_GENERATE_OPTIONS_INIT};
    bool flags_ended = false;
    for (int at = 0; at < count; at++) {
        if (!flags_ended && strcmp(words[at], "--") == 0)
            flags_ended = true;
        else if (!flags_ended && words[at][0] == '-' && words[at][1])
            TRY(parse_flag(count, words, &at, flag_sets, parsed, error));
        else
            words[parsed->operand_count++] = words[at];
    }
    parsed->reorder.seed = parsed->generate.seed = (uint64_t)parsed->seed;
    parsed->reorder.auto_calls = parsed->plan.calls;
    parsed->read.decimal_mark = "\0.,"[parsed->decimal_mark];
    if (parsed->fields)
        TRY(parse_fields(parsed->fields, &parsed->read, error));
    if (parsed->id_map && !parsed->read.compact)
        return FAIL(error, SPR_ERROR_ARGUMENT, "--id-map goes with --compact");
    if (parsed->method_list)
        TRY(parse_methods(parsed->method_list, parsed, error));
    return parsed->method
               ? find_method(parsed->method, strlen(parsed->method), &parsed->method, error)
               : SPR_OK;
}
