#include "sim/cli/console.h"

#include "trace/base/number.h"
#include "trace/base/output_file.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30
};

#define QUIET_SECONDS 1.0
#define REDRAW_SECONDS 0.2
#define WORTH_SAMPLING_SECONDS 90.0

static volatile sig_atomic_t deferred_signal;

/* Messages quote users' files, which must not be able to drive the terminal. */
static void print_message(const char *message)
{
    fputs("cachesim: ", stderr);
    for (const char *at = message; *at; at++) {
        bool is_control = ((unsigned char)*at < ' ' && *at != '\n') || *at == 0x7f;
        fputc(is_control ? '?' : *at, stderr);
    }
    fputc('\n', stderr);
}

int console_fail(const struct error *error)
{
    print_message(error->message);
    return EXIT_FAILURE;
}

void console_warn(const char *format, ...)
{
    struct error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    print_message(warning.message);
}

static bool write_report(struct report *report, enum report_format format, const char *path,
                         struct error *error)
{
    struct output_file file;
    if (!output_file_open(&file, path, error)) {
        return false;
    }
    bool written =
        (report_render(report, format, file.stream, error) || FAIL_AT(error, "%s", file.path)) &&
        output_file_commit(&file, error);
    output_file_discard(&file);
    return written;
}

bool console_print(struct report *report, const struct options *options, struct error *error)
{
    bool printed =
        (!options->html_path || write_report(report, REPORT_HTML, options->html_path, error)) &&
        write_report(report, options->output, "-", error);
    report_free(report);
    return printed;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void draw(struct progress *progress, double elapsed, double left)
{
    progress->drawn = true;
    if (progress->share <= 0) {
        fprintf(stderr, "\r\033[K%s so far", format_seconds((uint64_t)elapsed).text);
        return;
    }
    char bar[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++) {
        bar[i] = i < progress->share * BAR_WIDTH ? '#' : '.';
    }
    fprintf(stderr, "\r\033[K[%s] %3.0f%%  %s left", bar, 100 * progress->share,
            format_seconds((uint64_t)left + 1).text);
}

static bool follow(struct watcher *watcher, double share, struct error *error)
{
    struct progress *progress = (struct progress *)watcher;
    if (deferred_signal) {
        return FAIL(error, "interrupted");
    }
    double now = seconds_now();
    if (share < progress->share) {
        progress->started = now;
    }
    progress->share = share;
    if (now < progress->next_look) {
        return true;
    }
    progress->next_look = now + REDRAW_SECONDS;
    double elapsed = now - progress->started;
    double left = share > 0 ? elapsed * (1 - share) / share : 0;
    if (progress->suggests_sampling && left > WORTH_SAMPLING_SECONDS) {
        progress_end(progress);
        progress->suggests_sampling = false;
        console_warn("this exact run will take about %s; --sample gives an estimate in seconds",
                     format_seconds(left).text);
    }
    if (isatty(STDERR_FILENO)) {
        draw(progress, elapsed, left);
    }
    return true;
}

struct progress progress_new(bool suggests_sampling)
{
    double now = seconds_now();
    return (struct progress){
        .watcher = {follow},
        .suggests_sampling = suggests_sampling,
        .started = now,
        .next_look = now + QUIET_SECONDS,
        .share = -1,
    };
}

void progress_end(struct progress *progress)
{
    if (progress->drawn) {
        fputs("\r\033[K", stderr);
        progress->drawn = false;
    }
}

static void remember_signal(int number)
{
    deferred_signal = number;
}

void console_defer_signals(void)
{
    static const int stopping[] = {SIGINT, SIGTERM, SIGHUP};
    /* No SA_RESTART, so that a read which is waiting on a pipe gives up. */
    struct sigaction action = {.sa_handler = remember_signal};
    for (size_t i = 0; i < COUNT_OF(stopping); i++) {
        struct sigaction before;
        if (sigaction(stopping[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(stopping[i], &action, NULL);
        }
    }
    signal(SIGXFSZ, SIG_IGN);
}

void console_resume_signal(void)
{
    if (deferred_signal) {
        signal(deferred_signal, SIG_DFL);
        raise(deferred_signal);
    }
}
