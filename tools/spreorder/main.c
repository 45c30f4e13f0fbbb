#include "help.h"
#include "signals.h"
#include "terminal.h"

#include <errno.h>
#include <string.h>

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

const command *const COMMANDS[] = {&info_command,     &convert_command,   &reorder_command,
                                   &permute_command,  &spmv_command,      &compare_command,
                                   &spy_command,      &partition_command, &solve_command,
                                   &generate_command, &devices_command,   NULL};

static spr_status execute(const command *chosen, job *run) {
    if (run->settings.operand_count < chosen->operands ||
        (run->settings.operand_count > chosen->operands && !chosen->takes_more))
        return FAIL(run->error, SPR_ERROR_ARGUMENT, "usage: spreorder %s %s", chosen->name,
                    chosen->usage);
    signals_begin();
    spr_status status = job_begin(run);
    if (status == SPR_OK)
        status = chosen->run(run);
    job_end(run);
    FILE *stream = !run->stdout_is_taken                        ? stdout
                   : run->settings.quiet && !run->settings.json ? NULL
                                                                : stderr;
    if (!report_end(&run->report, status == SPR_OK || run->reports_after_failure ? stream : NULL) &&
        status == SPR_OK)
        return FAIL(run->error, SPR_ERROR_IO, "cannot print the result: %s", strerror(errno));
    return status;
}

static int run_command(const command *chosen, int count, char **words) {
    spr_error error = {SPR_OK, ""};
    job run = {.error = &error};
    spr_status status =
        parse_settings(count, words, chosen->flag_sets | FLAGS_COMMON, &run.settings, &error);
    if (status == SPR_OK && run.settings.help)
        print_help(chosen);
    else if (status == SPR_OK && run.settings.version)
        printf("spreorder %s\n", spr_version());
    else if (status == SPR_OK)
        status = execute(chosen, &run);
    if (status != SPR_OK)
        terminal_say(error.message);
    signals_end();
    if (status != SPR_ERROR_ARGUMENT)
        return status == SPR_OK ? EXIT_DONE : EXIT_FAILED;
    fprintf(stderr, "See `spreorder %s --help`.\n", chosen->name);
    return EXIT_USAGE;
}

static const command *find_command(const char *name) {
    const command *const *each = COMMANDS;
    while (*each && strcmp(name, (*each)->name) != 0)
        each++;
    return *each;
}

int main(int count, char **words) {
    const char *name = count > 1 ? words[1] : "";
    if (find_command(name))
        return run_command(find_command(name), count - 2, words + 2);
    if (strcmp(name, "--version") == 0) {
        printf("spreorder %s\n", spr_version());
        return EXIT_DONE;
    }
    if (strcmp(name, "--man-page") == 0) {
        print_man_page();
        return EXIT_DONE;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        if (count > 2 && find_command(words[2]))
            print_help(find_command(words[2]));
        else
            print_overview(stdout);
        return EXIT_DONE;
    }
    if (count > 1)
        fprintf(stderr, "spreorder: there is no command '%s'\n\n", name);
    print_overview(stderr);
    return EXIT_USAGE;
}
