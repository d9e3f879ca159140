/* The express engine's caches, compiled for Coffee Lake. */
#include "sim/engine/express/runner.h"
#include "sim/engine/forms.h"

ALWAYS_INLINE const struct level_form *form_of(const struct caches *caches, enum level_id id)
{
    static const struct level_form *const forms[] = COFFEE_LAKE_FORMS;
    (void)caches;
    return forms[id];
}

void run_steps_on_coffee_lake(struct caches *caches, struct step *first)
{
    run_steps(caches, first);
}
