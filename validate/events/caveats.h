/* Reasons that several event tables give for not comparing an event. */
#ifndef VALIDATE_EVENTS_CAVEATS_H
#define VALIDATE_EVENTS_CAVEATS_H

#define NO_CLOCK "the model has no clock"
#define NO_BRANCHES "the model has no branch predictor"
#define NO_CODE "the ledger covers data, not instruction fetches"
#define NOT_MEMORY "it is not a memory event"

#endif
