/* A program of the first release could register any name that was not built in then. It must still
 * get its own method, now that later built-in ones have taken some. Registering lasts for the whole
 * process, so this is a program by itself. */
#include <spreorder/spreorder.h>

#include <string.h>

enum { FIRST_NAMES = 13 };

static spr_status refuse(const spr_matrix *matrix, const spr_reorder_options *options, void *user,
                         spr_ordering **ordering, spr_error *error) {
    (void)matrix, (void)options, (void)ordering, (void)error;
    ++*(int *)user;
    return SPR_ERROR_UNSUPPORTED;
}

static int count_names(void) {
    int count = 0;
    while (spr_method_name(count))
        count++;
    return count;
}

static bool takes_the_place_of(const char *name, const spr_matrix *a) {
    static int calls;
    calls = 0;
    spr_method method = SPR_METHOD_INIT;
    method.name = name;
    method.order = refuse;
    method.user = &calls;
    spr_method_facts facts = SPR_METHOD_FACTS_INIT;
    spr_ordering *ordering;
    return spr_method_register(&method, NULL) == SPR_OK &&
           spr_reorder(a, name, NULL, NULL, &ordering, NULL) == SPR_ERROR_UNSUPPORTED &&
           calls == 1 && spr_method_describe(name, &facts, NULL) == SPR_OK && facts.is_own &&
           spr_method_register(&method, NULL) == SPR_ERROR_ARGUMENT;
}

int main(void) {
    spr_matrix *a;
    const int count = count_names();
    bool holds = spr_generate(NULL, "star5", 3, NULL, &a, NULL) == SPR_OK && count > FIRST_NAMES &&
                 strcmp(spr_method_name(FIRST_NAMES - 1), "auto") == 0;
    for (int i = FIRST_NAMES; holds && i < count; i++) {
        holds = takes_the_place_of(spr_method_name(i), a) && count_names() == count;
        printf("%s: %s\n", spr_method_name(i), holds ? "replaced" : "NOT replaced");
    }
    spr_matrix_free(a);
    return !holds;
}
