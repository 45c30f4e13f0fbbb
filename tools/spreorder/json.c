#include "json.h"

#include "escape.h"

#include <jansson.h>
#include <stdlib.h>

enum { MAX_DEPTH = 8 };

struct json_tree {
    json_t *open[MAX_DEPTH]; /* the outermost owns the others */
    int depth;
    json_t *notes;
    bool has_failed;
};

spr_status json_tree_create(json_tree **tree, spr_error *error) {
    *tree = malloc(sizeof **tree);
    if (!*tree)
        return FAIL(error, SPR_ERROR_MEMORY, "out of memory");
    **tree = (json_tree){{json_object()}, .notes = json_array()};
    return SPR_OK;
}

/* A file's name may be any bytes, and JSON must be UTF-8. */
static json_t *string_of(const char *first, const char *second) {
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return NULL;
    put_utf8_text(stream, first);
    if (second && fputs(": ", stream) >= 0)
        put_utf8_text(stream, second);
    json_t *made = fclose(stream) == 0 ? json_string(text) : NULL;
    free(text);
    return made;
}

static json_t *make(json_value value) {
    switch (value.kind) {
    case A_TRUTH: return json_boolean(value.integer);
    case AN_INTEGER: return json_integer(value.integer);
    case A_REAL: return json_real(value.real);
    case A_STRING: return string_of(value.text, NULL);
    case AN_ARRAY: return json_array();
    case AN_OBJECT: return json_object();
    default: return json_null();
    }
}

void json_tree_add(json_tree *tree, const char *key, json_value value) {
    json_t *parent = tree->open[tree->depth];
    json_t *made = make(value);
    const bool is_added =
        (key ? json_object_set_new(parent, key, made) : json_array_append_new(parent, made)) == 0;
    tree->has_failed |= !is_added;
    if (value.kind == AN_ARRAY || value.kind == AN_OBJECT)
        tree->open[++tree->depth] = is_added ? made : NULL;
}

void json_tree_close(json_tree *tree) {
    tree->depth--;
}

void json_tree_note(json_tree *tree, const char *file, const char *note) {
    tree->has_failed |= json_array_append_new(tree->notes, string_of(file, note)) != 0;
}

bool json_tree_end(json_tree *tree, FILE *stream) {
    bool is_whole =
        json_object_set_new(tree->open[0], "notes", tree->notes) == 0 && !tree->has_failed;
    if (stream)
        is_whole = is_whole && json_dumpf(tree->open[0], stream, JSON_INDENT(2)) == 0 &&
                   fputc('\n', stream) != EOF;
    json_decref(tree->open[0]);
    free(tree);
    return is_whole;
}
