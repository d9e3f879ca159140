/* Answers from standard input, read so that a command never waits for nobody. */
#ifndef SIM_CLI_ANSWERS_H
#define SIM_CLI_ANSWERS_H

#include <stdbool.h>

struct answers {
    bool from_person;
    bool ended;
    char line[128];
};

/* A person is asked only if they can see standard output, and `shown` says the questions go
 * there. */
struct answers answers_open(bool shown);

/* The next line, trimmed. NULL at the end of the input, or once a pipe has been silent for a
 * second or two. */
char *answers_next(struct answers *answers, const char *prompt);

#endif
