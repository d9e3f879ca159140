/* The numbers that a lesson's words may name. */
#ifndef SIM_ANALYSIS_LESSONS_FACTS_H
#define SIM_ANALYSIS_LESSONS_FACTS_H

#include "sim/analysis/lessons/lesson.h"
#include "sim/model/counts.h"

/* What is known before a trial runs, and what is known after. */
void learn_setup(struct sitting *sitting);
void learn_outcome(struct sitting *sitting, const struct level_counts *counts);

struct wording {
    char text[1024];
};

/* Puts the facts in place of their names. A name that is not known stays as it is. */
struct wording with_facts(const struct sitting *sitting, const char *words);

#endif
