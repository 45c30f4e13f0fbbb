/* Building one JSON object: json.c, or no_json.c. */
#ifndef SPREORDER_TOOL_JSON_H
#define SPREORDER_TOOL_JSON_H

#include "errors.h"

#include <stdio.h>

typedef struct json_tree json_tree;

typedef struct json_value {
    enum { A_NULL, A_TRUTH, AN_INTEGER, A_REAL, A_STRING, AN_ARRAY, AN_OBJECT } kind;
    int64_t integer;
    double real;
    const char *text;
} json_value;

spr_status json_tree_create(json_tree **tree, spr_error *error);

/* An array or an object takes what is added after it, until it is closed. A failure shows at the
 * end. */
void json_tree_add(json_tree *tree, const char *key, json_value value);
void json_tree_close(json_tree *tree);

/* Adds "FILE: NOTE" to the array `notes`, which ends the object. */
void json_tree_note(json_tree *tree, const char *file, const char *note);

/* Prints to `stream`, unless that is NULL, and frees the tree. False if anything failed. */
bool json_tree_end(json_tree *tree, FILE *stream);

#endif
