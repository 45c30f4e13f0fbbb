/* Stands in for json.c in a build without Jansson. No tree is ever made. */
#include "json.h"

spr_status json_tree_create(json_tree **tree, spr_error *error) {
    *tree = NULL;
    return FAIL(error, SPR_ERROR_UNSUPPORTED,
                "this build has no --json; install libjansson-dev and build again");
}

void json_tree_add(json_tree *tree, const char *key, json_value value) {
    (void)tree, (void)key, (void)value;
}

void json_tree_close(json_tree *tree) {
    (void)tree;
}

void json_tree_note(json_tree *tree, const char *file, const char *note) {
    (void)tree, (void)file, (void)note;
}

bool json_tree_end(json_tree *tree, FILE *stream) {
    (void)tree, (void)stream;
    return false;
}
