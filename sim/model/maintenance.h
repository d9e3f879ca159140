/* What happens to lines other than by being looked up. */
#ifndef SIM_MODEL_MAINTENANCE_H
#define SIM_MODEL_MAINTENANCE_H

#include "sim/model/model.h"

/* A non-temporal store: every cached copy is written back and dropped; the data goes to memory. */
void maintenance_bypass(struct model *model, uint64_t address, uint32_t size);

/* Dinero's copy-back and invalidate records. */
void maintenance_apply(struct model *model, struct access access);

/* Writes back every dirty line in Dinero's order: level by level, from the highest set down. */
void maintenance_clean_all(struct model *model);

/* Drops the translations of memory that was mapped anew. */
void maintenance_unmap(struct model *model, uint64_t address, uint64_t bytes);

uint64_t maintenance_dirty_lines(const struct model *model, enum level_id id);

#endif
