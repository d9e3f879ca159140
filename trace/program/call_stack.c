#include "trace/program/call_stack.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void call_stack_add(struct call_stack *stack, uint64_t address, const char *function)
{
    if (stack->depth < MAX_FRAMES) {
        struct frame *frame = &stack->frames[stack->depth++];
        frame->address = address;
        snprintf(frame->function, sizeof frame->function, "%s", function);
    }
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* The symbol of a template function starts with its return type. */
static bool is_library_function(const char *symbol)
{
    const char *name = symbol;
    int depth = 0;
    for (const char *at = symbol; *at && (depth > 0 || *at != '('); at++) {
        depth += (*at == '<') - (*at == '>');
        name = depth == 0 && *at == ' ' ? at + 1 : name;
    }
    return starts_with(name, "std::") || starts_with(name, "__gnu_cxx::") ||
           starts_with(symbol, "operator new");
}

size_t call_stack_own_frame(const struct call_stack *stack, const struct objects *objects)
{
    for (size_t i = 0; i < stack->depth; i++) {
        const struct frame *frame = &stack->frames[i];
        const struct object *object = objects_find(objects, frame->address);
        if (object && !object->is_system_library && !is_library_function(frame->function)) {
            return i;
        }
    }
    return 0;
}

struct place_name describe_frame(const struct frame *frame, const struct objects *objects)
{
    struct place_name place;
    struct source_line line;
    struct object *object = objects_find(objects, frame->address);
    const char *function = *frame->function ? frame->function : "unnamed code";
    uint64_t address = frame->address - (object ? object->bias : 0);
    if (object && (lines_find_own(object_lines(object), address, &line) ||
                   lines_find(object_lines(object), address, &line))) {
        snprintf(place.text, sizeof place.text, "at %.255s:%" PRIu32 " (%s)", basename(line.file),
                 line.number, function);
    } else {
        snprintf(place.text, sizeof place.text, "in %s (%.255s%s%#" PRIx64 ")", function,
                 object ? object->name : "", object ? "+" : "", address);
    }
    return place;
}
