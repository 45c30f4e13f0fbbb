/* Finding the subcommand, and running it. */
#include "help.h"
#include "signals.h"
#include "terminal.h"
#include "wording.h"

#include <errno.h>
#include <string.h>

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

const command *const COMMANDS[] = {&info_command,
                                   &convert_command,
                                   &reorder_command,
                                   &permute_command,
                                   &spmv_command,
                                   &multiply_command,
                                   &compare_command,
                                   &spy_command,
                                   &partition_command,
                                   &solve_command,
                                   &generate_command,
                                   &devices_command,
                                   NULL};

static spr_status work(const command *chosen, job *run) {
    TRY(job_begin(run));
    TRY(check_outputs(chosen, run));
    TRY(chosen->run(run));
    TRY(job_commit_outputs(run));
    if (run->stage_count > 0 && chosen != &compare_command) /* each trial has its own */
        job_report_seconds(run);
    return SPR_OK;
}

static spr_status execute(const command *chosen, job *run) {
    settings *given = &run->settings;
    if (chosen->ends_with_output && given->operand_count > 0)
        given->output = given->operands[given->operand_count - 1];
    TRY(check_usage(chosen, given, run->error));
    given->method = method_of(chosen, given);
    signals_begin();
    const spr_status status = work(chosen, run);
    job_end(run);
    FILE *stream = !run->stdout_is_taken ? stdout : given->quiet && !given->json ? NULL : stderr;
    if (!report_end(&run->report, status == SPR_OK ? stream : NULL) && status == SPR_OK)
        return FAIL(run->error, SPR_ERROR_IO, "cannot print the result: %s", strerror(errno));
    TRY(status);
    *run->error = run->shortfall;
    return run->shortfall.status;
}

static int run_command(const command *chosen, int count, char **words) {
    spr_error error = {0};
    job run = {.error = &error};
    spr_status status =
        parse_settings(count, words, chosen->flag_sets | FLAGS_COMMON, &run.settings, &error);
    if (status == SPR_OK && run.settings.help)
        print_help(chosen);
    else if (status == SPR_OK && run.settings.version)
        printf("spreorder %s\n", spr_version());
    else if (status == SPR_OK)
        status = execute(chosen, &run);
    if (with_flags_named(status, &error, READING) != SPR_OK)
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

int spreorder_main(int count, char **words) {
    const char *name = count > 1 ? words[1] : "";
    if (find_command(name))
        return run_command(find_command(name), count - 1, words + 1);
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
