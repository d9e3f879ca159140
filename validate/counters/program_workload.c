/* The child waits on a socket until its counters are open, and reports there if exec fails. */
#include "validate/counters/workload.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct program {
    struct workload workload;
    char *const *argv;
    off_t input_start; /* negative if the input cannot be rewound */
    pid_t child;
    int channel;
};

static _Noreturn void become_program(char *const *argv, int channel)
{
    char go;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (read(channel, &go, 1) == 1 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0) {
        execvp(argv[0], argv);
        int code = errno;
        send(channel, &code, sizeof code, MSG_NOSIGNAL);
    }
    _exit(127);
}

static bool prepare(struct workload *workload, pid_t *task, struct error *error)
{
    struct program *program = (struct program *)workload;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return FAIL(error, "socketpair: %s", strerror(errno));
    }
    program->child = fork();
    if (program->child == 0) {
        close(ends[0]);
        become_program(program->argv, ends[1]);
    }
    if (program->child < 0) {
        error_set(error, "fork: %s", strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    program->channel = ends[0];
    *task = program->child;
    return program->child > 0;
}

static int wait_for_child(const struct program *program)
{
    int status = 0;
    close(program->channel);
    while (waitpid(program->child, &status, 0) < 0 && errno == EINTR) {
    }
    if (program->input_start >= 0) {
        lseek(STDIN_FILENO, program->input_start, SEEK_SET);
    }
    return status;
}

static bool run(struct workload *workload, struct error *error)
{
    const struct program *program = (struct program *)workload;
    int code = 0;
    send(program->channel, "", 1, MSG_NOSIGNAL);
    bool exec_failed = recv(program->channel, &code, sizeof code, MSG_WAITALL) == sizeof code;
    int status = wait_for_child(program);
    if (exec_failed) {
        return FAIL(error, "%s: %s", program->argv[0], strerror(code));
    }
    if (WIFSIGNALED(status)) {
        return FAIL(error, "%s was ended by a signal (%s) while it was being measured",
                    program->argv[0], strsignal(WTERMSIG(status)));
    }
    workload->exit_status = WEXITSTATUS(status);
    return true;
}

static void abandon(struct workload *workload)
{
    wait_for_child((struct program *)workload);
}

static bool finish(struct workload *workload, bool ran, struct error *error)
{
    (void)ran;
    (void)error;
    free(workload);
    return true;
}

struct workload *program_workload(char *const *argv, struct error *error)
{
    struct program *program = malloc(sizeof *program);
    if (!program) {
        out_of_memory(error);
        return NULL;
    }
    *program = (struct program){.workload = {prepare, run, abandon, finish, 0},
                                .argv = argv,
                                .input_start = lseek(STDIN_FILENO, 0, SEEK_CUR)};
    return &program->workload;
}
