/* cachesim SOURCE */
#include "sim/analysis/summary.h"
#include "sim/cli/commands.h"
#include "sim/cli/console.h"
#include "sim/cli/sources.h"

#include <stdlib.h>

static const struct argp simulate_argp = {
    .args_doc = "SOURCE",
    .doc = "Simulate the CPU caches on a trace, a built-in kernel or any program."
           "\v"
           "Other commands, each with its own --help:\n"
           "  cachesim trace      write a trace file, or convert one\n"
           "  cachesim explain    say whether it thrashes, where, why, and what cures it\n"
           "  cachesim sweep      compare configs, sizes or kernels\n"
           "  cachesim validate   set the simulation beside hardware counters\n"
           "  cachesim probe      measure this machine's caches\n"
           "  cachesim learn      take a short lesson\n"
           "  cachesim steps      follow a small trace access by access\n"
           "  cachesim list       show the kernels, configs or formats\n"
           "\n"
           "Examples:\n"
           "  cachesim --config i5-8400.cfg trace.bin\n"
           "  cachesim --config ryzen-5600h --sample --kernel matmul-ijk:n=4096,type=f32\n"
           "  cachesim --cache 32K,8,64 --cache 1M,16,64 --json -- ./a.out",
    .children = simulation_children,
};

static bool print_summary(const struct options *options, const struct summary *summary,
                          struct error *error)
{
    struct report *report = report_new("Simulated cache counts");
    summary_add_data(report, report_data(report), summary);
    summary_show_setting(report, summary);
    summary_show_traffic(report, summary, 0);
    summary_show_levels(report, summary);
    summary_show_arrays(report, summary);
    return console_print(report, options, error);
}

static bool simulate(struct options *options, const struct machine *machine, struct source *source,
                     struct error *error)
{
    struct run_result result;
    struct progress progress = progress_new(!options->run.sample);
    options->run.watcher = &progress.watcher;
    bool done = run_simulation(source, machine, &options->run, &result, error);
    options->run.watcher = NULL;
    progress_end(&progress);
    done = done && print_summary(options, &(struct summary){source, machine, &result}, error);
    if (done && result.catalog.partial) {
        done = FAIL(error, "the run is partial: %s", result.catalog.partial);
    }
    run_result_free(&result);
    return done;
}

int simulate_command(int argc, char **argv)
{
    struct options options = {0};
    options_parse(&simulate_argp, argc, argv, 1, 1, &options);
    struct error error;
    struct machine machine;
    if (!machine_build(&options.machine, &machine, &error)) {
        return console_fail(&error);
    }
    struct source *source = open_source(&options, 0, &machine, PLAYED_ONCE, &error);
    bool done = source && simulate(&options, &machine, source, &error);
    source_close(source);
    return done ? EXIT_SUCCESS : console_fail(&error);
}
