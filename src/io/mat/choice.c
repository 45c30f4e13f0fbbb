/* Which of a .mat file's variables is meant. */
#include "io/mat/mat.h"

void spri_mat_name(spri_mat_variable *variable, const char *parent, const char *name,
                   int64_t length) {
    snprintf(variable->name, sizeof variable->name, "%s%s%.*s", parent, *parent ? "." : "",
             (int)spri_min(length, SPRI_MAT_NAME), name);
    for (char *at = variable->name; *at; at++)
        *at = (char)(*at >= ' ' && *at <= '~' && *at != '`' ? *at : '?');
}

void spri_mat_release(spri_mat_variable *variable) {
    for (int part = 0; part < SPRI_MAT_PARTS; part++)
        spri_buffer_release(&variable->parts[part].buffer);
}

static bool is_wanted(const spr_read_options *options, const char *name, const char *field) {
    const char *wanted = options->member;
    const size_t length = strlen(name);
    if (wanted[0] == '*' && length >= strlen(wanted + 1) &&
        !strcmp(name + length - strlen(wanted + 1), wanted + 1))
        return true;
    return !strcmp(field, spri_wants_own_b(options) ? "b" : wanted);
}

/* How likely a variable is to be the one meant; 0 if it is not. A field of a field is only taken by
 * its whole name. */
static int rank_of(const spri_reader *reader, const spri_mat_variable *variable) {
    const char *member = reader->options.member;
    const char *name = variable->name;
    const char *field = strchr(name, '.') ? strchr(name, '.') + 1 : name;
    const bool is_sparse = variable->kind == SPRI_MX_SPARSE;
    if (member && !strcmp(name, member))
        return 2;
    if (strchr(field, '.'))
        return 0;
    if (member)
        return is_wanted(&reader->options, name, field);
    if (variable->rows == 1 && variable->cols == 1 && !is_sparse)
        return 1;
    if (reader->wants_array)
        return is_sparse ? 2 : 3;
    const bool is_vector = variable->rows == 1 || variable->cols == 1;
    return !strcmp(name, "Problem.A") ? 6 : !strcmp(field, "A") ? 5 : is_sparse ? 4 : 3 - is_vector;
}

bool spri_mat_offer(spri_mat_choice *choice, const spri_mat_variable *variable) {
    choice->variables++;
    /* MATLAB keeps its objects' data in an array with no name. */
    if (variable->kind < SPRI_MX_SPARSE || variable->kind > SPRI_MX_UINT64 || !variable->name[0])
        return false;
    const size_t used = strlen(choice->listing);
    snprintf(choice->listing + used, sizeof choice->listing - used, "%s%s", used ? ", " : "",
             variable->name);
    const int rank = rank_of(choice->reader, variable);
    choice->sparse_count += rank > 0 && variable->kind == SPRI_MX_SPARSE;
    choice->rivals = rank > choice->rank ? 0 : choice->rivals + (rank == choice->rank);
    if (rank <= choice->rank)
        return false;
    spri_mat_release(&choice->best);
    choice->best = *variable;
    choice->rank = rank;
    return true;
}

spr_status spri_mat_settle(const spri_mat_choice *choice) {
    spri_reader *reader = choice->reader;
    const spri_mat_variable *best = &choice->best;
    reader->found.is_partial = choice->variables > 1;
    if (!choice->listing[0])
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE, "no variable is a matrix of numbers");
    if (choice->rank == 0 && reader->options.member)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE, "the file has no matrix '%s', only: %s",
                         reader->options.member, choice->listing);
    if (choice->rivals > 0)
        return SPRI_FAIL(
            reader->error, SPR_ERROR_PARSE,
            "the file has no one main matrix; " SPRI_OPTION("member") " chooses among: %s",
            choice->listing);
    if (!reader->options.member && !reader->wants_array && strcmp(best->name, "Problem.A") != 0 &&
        choice->sparse_count > (best->kind == SPRI_MX_SPARSE))
        return spri_note(reader,
                         "the variable %s was read; " SPRI_OPTION("member") " chooses among: %s",
                         best->name, choice->listing);
    return SPR_OK;
}
