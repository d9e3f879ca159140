/* The express engine's caches, compiled for any machine that suits them. */
#include "sim/engine/express/runner.h"

ALWAYS_INLINE const struct level_form *form_of(const struct caches *caches, enum level_id id)
{
    return &caches->levels[id].form;
}

void run_steps_on_any(struct caches *caches, struct step *first)
{
    run_steps(caches, first);
}
