/* The state of a simulated machine. docs/model.md states the rules that it follows.
 *
 * The paths that every access takes are in headers, so that each engine compiles them for its own
 * instruction set: access.h, then translation.h and hierarchy.h. The rarer ones are compiled once:
 * coherence.c and maintenance.c. */
#ifndef SIM_MODEL_MODEL_H
#define SIM_MODEL_MODEL_H

#include "sim/model/observer.h"
#include "sim/model/page_map.h"
#include "sim/model/prefetch/bank.h"
#include "sim/model/tag_store.h"

enum {
    OUTCOME_BUFFER = 1024,
    WALK_CACHE_ENTRIES = 32,
    ACCESS_IGNORED = ACCESS_KINDS,
};

/* The lines that a private level lost most recently to other cores' writes. */
struct lost_lines {
    struct tag_store lines;
    uint64_t *written; /* by way: which 64ths of the line other cores have written since */
};

/* What decides a level's code; see sim/engine/forms.h. */
struct level_form {
    struct store_form store;
    uint32_t prefetchers; /* one bit per enum prefetcher_id */
    uint32_t line_shift;
    bool is_first;
    bool prefetches_on_stores;
    bool write_through;
    bool no_allocate;
    bool refreshes_on_reuse;
    bool inclusive;
    bool exclusive;
    bool feeds_exclusive;
};

/* The address is physical. */
struct request {
    uint64_t address;
    uint32_t size;
    enum request_kind kind;
};

struct level;
struct model;

/* The entry points of hierarchy.h and access.h, as compiled for one form or for any. */
struct level_code {
    const struct level_form *form; /* NULL: any */
    /* Returns whether the line comes up dirty, which only an exclusive level brings about. */
    bool (*request)(struct model *model, struct level *level, struct request request);
    void (*prefetch)(struct model *model, struct level *level, uint64_t address);
    void (*simulate)(struct model *model, const struct access *accesses, size_t count);
};

struct level {
    struct level_form form;
    struct level_code code;
    struct level_counts *counts;
    struct level *below;        /* NULL: memory */
    struct prefetch_bank *bank; /* NULL: no prefetchers */
    struct lost_lines *lost;    /* NULL until a line is lost */
    enum level_id id;
    uint32_t line_shift;
    uint32_t line_bytes;
    uint8_t core;
    bool shared;
    bool last_private;
    bool ever_filled;
    struct tag_store store;
};

/* Which code runs a TLB; see translation.h. */
enum tlb_kind {
    TLB_OF_4_WAYS,
    TLB_OF_8_WAYS,
    TLB_OF_12_HASHED_WAYS,
    TLB_OF_64_WAYS,
    TLB_OF_ANY_SHAPE,
    TLB_ABSENT,
};

struct core {
    struct level *levels[LEVEL_COUNT]; /* NULL where there is none; shared ones are core 0's */
    struct tag_store tlbs[TLB_COUNT];  /* set_count is 0 where there is none */
    enum tlb_kind tlb_kinds[TLB_COUNT];
    struct tag_store walk_cache;
    uint64_t newest_walk_entry;
};

struct model {
    struct access current; /* the access in progress */
    bool disturbed;        /* set by anything other than a plain first-level hit */
    bool has_tlb;
    bool counts_by_line; /* a read or write within one line is one look-up, of its own size */
    bool out_of_memory;
    uint8_t treated_as[ACCESS_KINDS]; /* the kind that each is simulated as, or ACCESS_IGNORED */
    uint16_t size_limit;
    enum request_kind store_request;
    struct page_map page_map;
    struct counts *counts;
    const struct catalog *catalog;
    struct extent extent; /* the block that missed last */

    struct core *core_of_thread[MAX_THREADS];
    struct core *cores[MAX_THREADS]; /* in order of first use */
    uint32_t core_count;

    struct observer *observer;
    double weight;
    size_t outcome_count;
    struct outcome outcomes[OUTCOME_BUFFER];

    const struct level_code *codes;
    struct machine machine;
};

/* NULL when memory runs out. The catalog and the observer, which may be NULL, are borrowed.
 * Each level takes the first of `codes` that suits it, so the last must be for any form. */
struct model *model_new(const struct machine *machine, const struct level_code *codes,
                        const struct catalog *catalog, struct observer *observer);
void model_free(struct model *model);
bool level_forms_are_equal(const struct level_form *a, const struct level_form *b);
void lost_lines_free(struct level *level);

/* Gives the thread a core, unless it has one. False when memory runs out. */
bool model_start_thread(struct model *model, uint8_t thread);

/* The counts must have room for the catalog's sites and arrays whenever an access is simulated. */
void model_count_into(struct model *model, struct counts *counts);
void model_forget_extent(struct model *model);
void model_deliver_outcomes(struct model *model);

/* The access as the counting rules see it. */
ALWAYS_INLINE struct access model_view(const struct model *model, struct access access)
{
    access.kind = model->treated_as[access.kind];
    access.size = MIN_OF(access.size, model->size_limit);
    return access;
}

/* Takes what lies in its first line off an access. False when nothing is left. */
ALWAYS_INLINE bool cut_piece(struct access *rest, uint32_t line_bytes, struct access *piece)
{
    uint32_t room = line_bytes - (rest->address & (line_bytes - 1));
    *piece = *rest;
    piece->size = MIN_OF(rest->size, room);
    rest->address += piece->size;
    rest->size = rest->address == 0 ? 0 : rest->size - piece->size;
    return piece->size > 0;
}

/* What a read, write or fetch asks of the first level. */
ALWAYS_INLINE enum request_kind request_for(const struct model *model, enum access_kind kind)
{
    if (kind == ACCESS_WRITE) {
        return model->store_request;
    }
    return kind == ACCESS_FETCH ? REQUEST_FETCH : REQUEST_READ;
}

ALWAYS_INLINE bool trains_prefetchers(const struct level_form *form, enum request_kind kind)
{
    return form->prefetchers && kind < REQUEST_WALK &&
           (demand_class(kind) != REQUEST_WRITE || form->prefetches_on_stores);
}

ALWAYS_INLINE uint32_t named_site(const struct catalog *catalog, uint32_t site)
{
    return site < catalog->site_count ? site : 0;
}

/* A new outcome of the access in progress, for the caller to complete. */
struct outcome *model_add_outcome(struct model *model, const struct level *level,
                                  enum outcome_kind kind, enum request_kind request);

#endif
