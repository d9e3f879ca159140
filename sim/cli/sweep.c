/* cachesim sweep */
#include "sim/analysis/sweep/ranking.h"
#include "sim/analysis/sweep/work.h"
#include "sim/cli/commands.h"
#include "sim/cli/console.h"
#include "sim/cli/sources.h"
#include "sim/cli/sweep_jobs.h"
#include "trace/base/append.h"
#include "trace/base/number.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    OPTION_VARY = FIRST_COMMAND_KEY,
    OPTION_BY,
    OPTION_JOBS,
    OPTION_RESULTS,
    OPTION_SHARD,
    OPTION_LIST_JOBS,
    OPTION_SLURM,
    OPTION_MERGE,
};

struct request {
    const char *varied[MAX_VARIED];
    size_t varied_count;
    const char *measure;
    size_t jobs; /* 0 when not given */
    const char *results;
    int mode; /* 0, or the last four options' key */
    const char *mode_words[2];
    struct shard shard;
    const char **words; /* the command line as it was typed; argp reorders its own */
    size_t word_count;
};

static void choose_mode(struct argp_state *state, struct request *request, int key, char *argument)
{
    if (request->mode) {
        argp_error(state, "give only one of --shard, --list-jobs, --slurm and --merge");
    }
    request->mode = key;
    request->mode_words[0] = state->argv[state->next - 1];
    request->mode_words[1] =
        state->argv[state->next - (argument == request->mode_words[0] ? 2 : 1)];
    if (key != OPTION_SHARD) {
        request->shard.count = option_count(state, "shards", argument, 1, MAX_SWEEP_POINTS);
        return;
    }
    char *count = argument;
    const char *index = strsep(&count, "/");
    if (!count) {
        argp_error(state, "--shard takes I/N, from 1/N to N/N");
    }
    request->shard.count = option_count(state, "--shard", count, 1, MAX_SWEEP_POINTS);
    request->shard.index = option_count(state, "--shard", index, 1, request->shard.count) - 1;
}

static void check_request(struct argp_state *state, const struct options *options)
{
    const struct request *request = options->command;
    if (request->varied_count == 0 && options->source_count < 2) {
        argp_error(state, "nothing to compare: give --vary KEY=V1,V2,... or several sources");
    }
    if (request->mode && !request->results) {
        argp_error(state, "shards need --results DIR, a folder that all of them can reach");
    }
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct request *request = ((struct options *)state->input)->command;
    switch (key) {
    case OPTION_VARY:
        if (request->varied_count == MAX_VARIED) {
            argp_error(state, "--vary can be given at most %d times", MAX_VARIED);
        }
        request->varied[request->varied_count++] = argument;
        return 0;
    case OPTION_BY:
        request->measure = argument;
        return 0;
    case OPTION_JOBS:
        request->jobs = option_count(state, "--jobs", argument, 1, MAX_JOBS);
        return 0;
    case OPTION_RESULTS:
        request->results = argument;
        return 0;
    case OPTION_SHARD:
    case OPTION_LIST_JOBS:
    case OPTION_SLURM:
    case OPTION_MERGE:
        choose_mode(state, request, key, argument);
        return 0;
    case ARGP_KEY_END:
        check_request(state, state->input);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_option sweep_options[] = {
    {"vary", OPTION_VARY, "KEY=V1,V2,...", 0,
     "a config's SECTION.key, a kernel's key, config or kernel; a value may be a range FROM..TO, "
     "FROM..TO:STEP or FROM..TO:xFACTOR",
     0},
    {"by", OPTION_BY, "MEASURE", 0,
     "what the best has least of, such as L2.misses, L1D.fills/element or memory.bytes/access", 0},
    {"jobs", OPTION_JOBS, "N", 0, "threads to use; one for each core by default", 0},
    {NULL, 0, NULL, 0, "Long studies:", 6},
    {"results", OPTION_RESULTS, "DIR", 0, "keep finished points here, and do not redo them", 0},
    {"shard", OPTION_SHARD, "I/N", 0, "simulate only part I of N, and print nothing", 0},
    {"list-jobs", OPTION_LIST_JOBS, "N", 0, "print a command for each of N shards", 0},
    {"slurm", OPTION_SLURM, "N", 0, "print a Slurm array script for N shards", 0},
    {"merge", OPTION_MERGE, "N", 0, "report on N shards' results, or name the missing ones", 0},
    {0},
};

static const struct argp sweep_argp = {
    .options = sweep_options,
    .parser = parse_option,
    .args_doc = "SOURCE...",
    .doc = "Compare configs, sizes or kernels: simulate every combination and mark the best."
           "\v"
           "Examples:\n"
           "  cachesim sweep --vary L1D.size=8K..128K:x2 --vary L1D.ways=4,8 trace.bin\n"
           "  cachesim sweep --kernel transpose-naive --vary n=96..272:8\n"
           "  cachesim sweep --vary kernel=matmul-ijk,matmul-ikj --vary n=200,256\n"
           "  cachesim sweep --vary config=i5-8400,zen4 --by memory.bytes -- ./a.out\n"
           "  cachesim sweep --vary L2.ways=4,8 *.bin --results r --list-jobs 8 | parallel\n"
           "  cachesim sweep --vary L2.ways=4,8 *.bin --results r --merge 8",
    .children = simulation_children,
};

static bool add_source(struct sweep *sweep, const struct options *options, size_t index,
                       struct error *error)
{
    const struct source_choice *choice = &options->sources[index];
    if (choice->kernel) {
        return sweep_add_kernel(sweep, choice->kernel, error);
    }
    if (choice->path) {
        return sweep_add_trace(sweep, choice->path, error);
    }
    struct source *program = open_program(options, choice, machine_rules(&options->machine), error);
    return program && sweep_add_program(sweep, program, error);
}

static bool plan(struct sweep *sweep, const struct options *options, struct error *error)
{
    const struct request *request = options->command;
    for (size_t i = 0; i < options->source_count; i++) {
        if (!add_source(sweep, options, i, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < request->varied_count; i++) {
        if (!sweep_add_axis(sweep, request->varied[i], error)) {
            return false;
        }
    }
    return sweep_plan(sweep, error) && (!request->results || store_accepts(sweep, error));
}

static bool list_jobs(struct request *request, struct error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < request->word_count; i++) {
        const char *word = request->words[i];
        if (word != request->mode_words[0] && word != request->mode_words[1]) {
            request->words[count++] = word;
        }
    }
    /* The scheduler fills the cores. There is room: at least one word has gone. */
    if (!request->jobs) {
        request->words[count++] = "--jobs=1";
    }
    enum job_form form = request->mode == OPTION_SLURM ? JOBS_AS_SLURM_SCRIPT : JOBS_AS_LINES;
    return print_jobs(form, request->words, count, request->shard.count, MAX_OF(request->jobs, 1),
                      error);
}

static bool check_complete(const struct sweep *sweep, const struct request *request,
                           struct error *error)
{
    bool is_missing[MAX_SWEEP_POINTS] = {false};
    size_t points = 0;
    for (size_t i = 0; i < sweep->point_count; i++) {
        is_missing[shard_of(sweep, i, request->shard.count)] |= !sweep->points[i].row;
        points += !sweep->points[i].row;
    }
    char list[1024] = "";
    for (size_t first = 0; first < request->shard.count; first++) {
        size_t last = first;
        while (is_missing[first] && last + 1 < request->shard.count && is_missing[last + 1]) {
            last++;
        }
        if (is_missing[first]) {
            APPEND(list, "%s%zu%s%.0zu", *list ? "," : "", first + 1, last > first ? "-" : "",
                   last > first ? last + 1 : 0);
        }
        first = last;
    }
    return points == 0 ||
           FAIL(error,
                "%s lacks %zu of %zu points; missing shards: %s%s of %zu\n"
                "A result counts only if its options, files and version of cachesim are the same.",
                request->results, points, sweep->point_count, list,
                strlen(list) + 1 == sizeof list ? "..." : "", request->shard.count);
}

static size_t usable_cores(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

static bool simulate(struct sweep *sweep, const struct request *request, const struct store *store,
                     struct error *error)
{
    if (store && mkdir(store->folder, ACCESSPERMS) != 0 && errno != EEXIST) {
        return FAIL(error, "%s: cannot create: %s", store->folder, strerror(errno));
    }
    size_t found = 0;
    for (size_t i = 0; i < sweep->point_count; i++) {
        found += sweep->points[i].row != NULL;
    }
    if (store && found > 0) {
        console_warn("%s already has %zu of the points", store->folder, found);
    }
    struct progress progress = progress_new(false);
    struct work_options work = {
        .shard = request->shard,
        .jobs = request->jobs ? request->jobs : usable_cores(),
        .store = store,
        .watcher = &progress.watcher,
    };
    bool done = sweep_work(sweep, &work, error);
    progress_end(&progress);
    return done;
}

static bool gather_rows(struct sweep *sweep, const struct request *request, struct error *error)
{
    if (!request->results) {
        return simulate(sweep, request, NULL, error);
    }
    struct store store = {.folder = request->results, .sweep = sweep};
    bool done = request->mode == OPTION_MERGE ? store_load(&store, (struct shard){0, 1}, error) &&
                                                    check_complete(sweep, request, error)
                                              : store_load(&store, request->shard, error) &&
                                                    simulate(sweep, request, &store, error);
    store_close(&store);
    return done;
}

static bool print_report(const struct sweep *sweep, struct measure measure,
                         const struct options *options, struct error *error)
{
    struct report *report = report_new("Sweep of simulated cache counts");
    struct ranking ranking;
    if (rank_points(report, sweep, measure, &ranking)) {
        sweep_add_data(report, &ranking);
        sweep_show_verdict(report, &ranking);
        sweep_show_setting(report, sweep);
        sweep_show_chart(report, &ranking);
        sweep_show_table(report, &ranking);
    }
    return console_print(report, options, error);
}

static bool is_whole(const struct sweep *sweep, struct error *error)
{
    for (size_t i = 0; i < sweep->point_count; i++) {
        const char *why = json_string_value(json_object_get(sweep->points[i].row, "partial"));
        if (why) {
            return FAIL(error, "the run is partial: %s", why);
        }
    }
    return true;
}

static bool run_sweep(struct sweep *sweep, const struct options *options, struct error *error)
{
    struct request *request = options->command;
    struct measure measure = {0};
    if (!plan(sweep, options, error) ||
        (request->measure && !measure_parse(sweep, request->measure, &measure, error))) {
        return false;
    }
    if (request->mode == OPTION_LIST_JOBS || request->mode == OPTION_SLURM) {
        return list_jobs(request, error);
    }
    if (!gather_rows(sweep, request, error)) {
        return false;
    }
    if (request->mode == OPTION_SHARD) {
        return true;
    }
    return print_report(sweep, request->measure ? measure : measure_choose(sweep), options,
                        error) &&
           is_whole(sweep, error);
}

int sweep_command(int argc, char **argv)
{
    struct error error;
    struct request request = {
        .shard = {0, 1},
        .words = calloc(argc, sizeof(char *)),
        .word_count = argc - 1,
    };
    if (!request.words) {
        out_of_memory(&error);
        return console_fail(&error);
    }
    memcpy(request.words, argv + 1, request.word_count * sizeof(char *));
    struct options options = {.command = &request};
    options_parse(&sweep_argp, argc, argv, 0, MAX_SOURCES, &options);
    struct sweep sweep = {
        .machine = &options.machine, .run = &options.run, .format = options.format};
    bool done = run_sweep(&sweep, &options, &error);
    sweep_free(&sweep);
    free(request.words);
    return done ? EXIT_SUCCESS : console_fail(&error);
}
