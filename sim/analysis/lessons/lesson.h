/* A lesson is a few trials on a fixed machine. Each poses a question whose answer is a number of
 * misses, runs the simulator, and says why it came out so.
 *
 * A lesson's words hold no numbers. They name them in braces, as in "{ways} ways", and facts.c
 * works them out from the machine, the kernel and the simulation. */
#ifndef SIM_ANALYSIS_LESSONS_LESSON_H
#define SIM_ANALYSIS_LESSONS_LESSON_H

#include "kernels/kernel.h"
#include "sim/config/machine.h"
#include "sim/report/report.h"

enum {
    MAX_TRIALS = 4
};

struct trial {
    const char *label;
    const char *kernel;
    const char *setting; /* as for --set, or NULL */
    const char *question;
    const char *explanation;
};

struct lesson {
    const char *name;
    const char *title;
    const char *cache;        /* as for --cache */
    const char *introduction; /* it has the numbers of the first trial */
    const char *code;
    struct trial trials[MAX_TRIALS];
    const char *moral;
    const char *miniature; /* arguments that make `cachesim steps` show the same in small */
};

/* The lessons in the order they are taught; NULL past the last. */
const struct lesson *lesson_at(size_t index);

/* By name or by number, from 1. */
const struct lesson *lesson_find(const char *name, struct error *error);

size_t lesson_trial_count(const struct lesson *lesson);

/* A lesson being taken. Begin it, then pose and run each trial in turn, then conclude it. Each
 * stage adds its words to a report, which need not be the same one every time. */
struct sitting {
    const struct lesson *lesson;
    size_t trials_run;
    struct machine machine; /* of the trial in hand */
    struct kernel_spec spec;
    uint64_t accesses;
    json_t *facts;
    json_t *results; /* a row for each trial run */
};

bool sitting_begin(struct sitting *sitting, const struct lesson *lesson, struct report *report,
                   struct error *error);
bool sitting_pose(struct sitting *sitting, struct report *report, struct error *error);

/* `prediction` is NULL when none was made. */
bool sitting_run(struct sitting *sitting, const uint64_t *prediction, struct report *report,
                 struct error *error);
void sitting_conclude(struct sitting *sitting, struct report *report);
void sitting_free(struct sitting *sitting);

/* A number of misses, or a percentage of the accesses of the trial that has been posed. */
bool sitting_read_prediction(const struct sitting *sitting, char *text, uint64_t *prediction,
                             struct error *error);

void report_lesson_list(struct report *report);

#endif
