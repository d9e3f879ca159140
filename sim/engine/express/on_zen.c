/* The express engine's caches, compiled for Zen. */
#include "sim/engine/express/runner.h"
#include "sim/engine/forms.h"

ALWAYS_INLINE const struct level_form *form_of(const struct caches *caches, enum level_id id)
{
    static const struct level_form *const forms[] = ZEN_FORMS;
    (void)caches;
    return forms[id];
}

void run_steps_on_zen(struct caches *caches, struct step *first)
{
    run_steps(caches, first);
}
