#include "help.h"

enum { HELP_COLUMN = 30 };

static void print_methods(void) {
    for (int i = 0; spr_method_name(i); i++)
        printf(" %s", spr_method_name(i));
    putchar('\n');
}

static void print_flags(unsigned flag_sets) {
    for (const flag *each = FLAGS; each->name; each++) {
        if (!(each->set & flag_sets))
            continue;
        const int width = printf("  --%s %s", each->name, each->value);
        if (width >= HELP_COLUMN)
            putchar('\n');
        printf("%*s%s\n", HELP_COLUMN - (width >= HELP_COLUMN ? 0 : width), "", each->help);
    }
}

void print_overview(FILE *stream) {
    fputs("Usage: spreorder COMMAND [FLAGS]\n\nPrepares sparse matrices for the GPU.\n\n", stream);
    for (const command *const *each = COMMANDS; *each; each++)
        fprintf(stream, "  %-10s %s\n", (*each)->name, (*each)->summary);
    fputs("\nExample:\n  spreorder generate box27 --size 32 --scramble -o box.mtx\n"
          "  spreorder spmv box.mtx\n\n"
          "`spreorder COMMAND --help` lists a command's flags.\n",
          stream);
}

void print_help(const command *chosen) {
    printf("Usage: spreorder %s %s\n\n%s.\n\nExample:\n  spreorder %s %s\n\nFlags:\n", chosen->name,
           chosen->usage, chosen->summary, chosen->name, chosen->example);
    print_flags(chosen->flag_sets | FLAGS_COMMON);
    if (chosen->details)
        printf("\n%s\n", chosen->details);
    if (chosen->flag_sets & FLAGS_TUNING) {
        fputs("\nMethods:", stdout);
        print_methods();
    }
}

static void put_roff(const char *opening, const char *text, const char *closing) {
    fputs(opening, stdout);
    for (const char *at = text; *at; at++)
        printf("%s%c", *at == '-' ? "\\" : at == text || at[-1] == '\n' ? "\\&" : "", *at);
    fputs(closing, stdout);
}

static void put_roff_flags(unsigned flag_sets) {
    for (const flag *each = FLAGS; each->name; each++) {
        if (!(each->set & flag_sets))
            continue;
        put_roff(".TP\n\\fB\\-\\-", each->name, "\\fR ");
        put_roff("", each->value, "\n");
        put_roff("", each->help, "\n");
    }
}

void print_man_page(void) {
    static const struct {
        const char *title;
        unsigned flag_sets;
    } SHARED[] = {{"FLAGS OF EVERY COMMAND", FLAGS_COMMON},
                  {"FLAGS FOR READING", FLAGS_READ},
                  {"FLAGS FOR WRITING", FLAGS_WRITE},
                  {"FLAGS OF THE METHODS", FLAGS_TUNING | FLAGS_METIS}};
    const unsigned shared_sets = FLAGS_READ | FLAGS_WRITE | FLAGS_TUNING | FLAGS_METIS;
    printf(".TH SPREORDER 1 \"\" \"spreorder %s\"\n.ad l\n.nh\n.SH NAME\nspreorder \\- prepares "
           "sparse matrices for the GPU\n"
           ".SH SYNOPSIS\n.B spreorder\nCOMMAND [FLAGS]\n.SH DESCRIPTION\n"
           "A file's format is found from its content, and an output's from its name.\n"
           "\\- is standard input or output.\n.SH COMMANDS\n",
           spr_version());
    for (const command *const *each = COMMANDS; *each; each++) {
        put_roff(".SS ", (*each)->name, " ");
        put_roff("", (*each)->usage, "\n");
        put_roff("", (*each)->summary, ".\n");
        if ((*each)->details)
            put_roff(".PP\n.nf\n", (*each)->details, "\n.fi\n");
        put_roff(".PP\nExample: spreorder ", (*each)->name, " ");
        put_roff("", (*each)->example, "\n");
        put_roff_flags((*each)->flag_sets & ~shared_sets);
    }
    puts(".SH METHODS");
    spr_method_facts facts = SPR_METHOD_FACTS_INIT;
    for (int i = 0; spr_method_describe(spr_method_name(i), &facts, NULL) == SPR_OK; i++) {
        put_roff(".TP\n\\fB", facts.name, "\\fR\n");
        put_roff("", facts.summary, facts.runs_on_cuda ? "; on the CPU or a GPU\n" : "\n");
    }
    for (size_t i = 0; i < sizeof SHARED / sizeof *SHARED; i++) {
        printf(".SH %s\n", SHARED[i].title);
        put_roff_flags(SHARED[i].flag_sets);
    }
    puts(".SH EXIT STATUS\n0 when done, 1 on failure, 2 for wrong usage.");
}
