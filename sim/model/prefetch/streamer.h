/* Follows one stream of lines, up or down, in each of the 4 KiB pages seen most recently. Every
 * step of the stream may fetch a few lines more, so the lead ramps up to the set distance. With a
 * far distance, a second front runs on beyond that and fills only the next level down. */
#ifndef SIM_MODEL_PREFETCH_STREAMER_H
#define SIM_MODEL_PREFETCH_STREAMER_H

#include "sim/model/match.h"
#include "sim/model/prefetch/prefetcher.h"

struct stream {
    uint64_t line;
    int32_t direction; /* 1, -1, or 0 until the second line */
    uint32_t lead;     /* the lines already fetched beyond `line` */
    uint32_t far_lead;
};

/* A new page replaces the one that has been followed longest. */
struct streamer {
    uint64_t pages[MAX_STREAMS];
    struct stream streams[MAX_STREAMS];
    uint32_t oldest;
    uint32_t valid;
};

ALWAYS_INLINE struct stream *stream_in_page(struct streamer *streamer, uint64_t address)
{
    uint32_t found = match_tags(streamer->pages, MAX_STREAMS, address / SMALL_PAGE);
    found &= streamer->valid;
    return found ? &streamer->streams[__builtin_ctz(found)] : NULL;
}

/* The stream that has just walked in from the page before or after, or else a new one. */
ALWAYS_INLINE struct stream stream_entering(struct streamer *streamer,
                                            const struct prefetch_config *config,
                                            const struct sighting *sighting,
                                            const struct wish_list *list)
{
    uint64_t line = sighting->address >> sighting->line_shift;
    int direction = sighting->address % SMALL_PAGE < SMALL_PAGE / 2 ? 1 : -1;
    uint64_t page_left = sighting->address - direction * SMALL_PAGE;
    if (!((page_left ^ sighting->address) & list->page_mask)) {
        const struct stream *stream = stream_in_page(streamer, page_left);
        if (stream && stream->direction == direction &&
            (line - stream->line) * direction <= config->stream_window) {
            return *stream;
        }
    }
    return (struct stream){.line = line};
}

/* Moves one front on from `lead`, and returns where it stopped. */
ALWAYS_INLINE uint32_t stream_run_ahead(const struct stream *stream, uint32_t lead, uint32_t goal,
                                        uint32_t near_goal, uint32_t line_shift,
                                        struct wish_list *list)
{
    for (; lead < goal; lead++) {
        uint64_t line = stream->line + (int64_t)stream->direction * (lead + 1);
        if (lead >= near_goal && !wish_for(list, line << line_shift, near_goal > 0)) {
            break;
        }
    }
    return lead;
}

ALWAYS_INLINE void stream_advance(struct stream *stream, const struct prefetch_config *config,
                                  const struct sighting *sighting, struct wish_list *list)
{
    uint32_t shift = sighting->line_shift;
    uint64_t line = sighting->address >> shift;
    int direction = line > stream->line ? 1 : -1;
    uint64_t moved = (line - stream->line) * direction;
    if (moved > config->stream_window) {
        *stream = (struct stream){.line = line};
        return;
    }
    bool continues = direction == stream->direction;
    uint32_t lead = continues && stream->lead > moved ? stream->lead - moved : 0;
    uint32_t far_lead = continues && stream->far_lead > moved ? stream->far_lead - moved : 0;
    stream->line = line;
    stream->direction = direction;

    uint32_t goal = MIN_OF(lead + config->stream_degree, config->stream_distance);
    uint32_t far_goal = MIN_OF(far_lead + config->stream_degree, config->stream_far_distance);
    stream->lead = stream_run_ahead(stream, lead, goal, 0, shift, list);
    stream->far_lead = stream_run_ahead(stream, far_lead, far_goal, goal, shift, list);
}

ALWAYS_INLINE void streamer_watch(struct streamer *streamer, const struct prefetch_config *config,
                                  const struct sighting *sighting, struct wish_list *list)
{
    struct stream *stream = stream_in_page(streamer, sighting->address);
    if (!stream) {
        uint32_t entry = streamer->oldest;
        streamer->streams[entry] = stream_entering(streamer, config, sighting, list);
        streamer->pages[entry] = sighting->address / SMALL_PAGE;
        streamer->valid |= 1U << entry;
        streamer->oldest = entry + 1 < config->streams ? entry + 1 : 0;
        stream = &streamer->streams[entry];
    }
    if (stream->line != sighting->address >> sighting->line_shift) {
        stream_advance(stream, config, sighting, list);
    }
}

#endif
