/* Choosing the member of a tar or zip archive that holds the matrix. */
#include "io/format_names.h"
#include "io/reader.h"
#include "io/stream/layers.h"

enum { MAX_NAME = 256, MAX_LISTING = 512 };

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool has_stem(const char *base, const char *stem, size_t length) {
    return strncmp(base, stem, length) == 0 && (base[length] == '.' || base[length] == 0);
}

/* The collection's bundles hold NAME/NAME.mtx among others such as NAME/NAME_b.mtx. */
static bool is_main_member(const char *path) {
    const char *base = base_name(path);
    if (base == path)
        return false;
    const char *folder = base - 1;
    while (folder > path && folder[-1] != '/')
        folder--;
    return has_stem(base, folder, (size_t)(base - 1 - folder));
}

/* By its path or its stem, of which a leading * stands for any start. */
static bool is_wanted(const char *path, const char *wanted) {
    const char *base = base_name(path);
    for (const char *at = base; wanted[0] == '*' && base[0] != '.' && *at; at++)
        if (has_stem(at, wanted + 1, strlen(wanted + 1)))
            return true;
    return strcmp(path, wanted) == 0 || has_stem(base, wanted, strlen(wanted));
}

static bool is_candidate(const char *path) {
    const char *base = base_name(path);
    return base[0] != '.' && spr_format_of_name(base) != SPR_FORMAT_AUTO &&
           strncasecmp(base, "readme", 6) != 0 && strncasecmp(base, "license", 7) != 0;
}

static spr_status read_member(spri_reader *reader, const char *path) {
    char name[MAX_NAME];
    snprintf(name, sizeof name, "%s", path);
    spri_discard_result(reader);
    reader->options.member = NULL;
    spri_input *archive = reader->input;
    bool is_archive;
    spr_status status = spri_push_decompressors(&reader->input, &is_archive, reader->error);
    if (status == SPR_OK)
        status = spri_read_plain(reader, name);
    spri_input_close(&reader->input, archive);
    reader->found.is_partial = true;
    if (status != SPR_OK)
        spri_error_prefix(reader->error, "%s", name);
    return status;
}

/* An archive may be a pipe, so there is one pass. The first candidate is read in case it proves to
 * be the only one. */
spr_status spri_read_archive(spri_reader *reader) {
    const char *wanted = reader->options.member;
    char listing[MAX_LISTING] = "";
    int candidates = 0;
    spr_status first = SPR_OK;
    for (bool at_start = true;; at_start = false) {
        const char *path;
        SPRI_TRY(spri_next_member(reader->input, &path, reader->error));
        if (!path)
            break;
        const char *base = base_name(path);
        if (at_start && !wanted && base == path && spr_format_of_name(path) == SPR_FORMAT_NPY)
            return spri_read_npz(reader, path);
        if (wanted ? is_wanted(path, wanted) : is_candidate(path) && is_main_member(path))
            return read_member(reader, path);
        const size_t used = strlen(listing);
        snprintf(listing + used, sizeof listing - used, "%s%s", used ? ", " : "", base);
        if (!wanted && is_candidate(path) && candidates++ == 0)
            first = read_member(reader, path);
        if (first == SPR_ERROR_CANCELLED)
            return first;
    }
    if (candidates == 1)
        return first;
    if (wanted)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE, "the archive has no member '%s', only: %s",
                         wanted, listing);
    return SPRI_FAIL(
        reader->error, SPR_ERROR_PARSE,
        "the archive has no one main matrix; " SPRI_OPTION("member") " chooses among: %s", listing);
}
