/* A binary heap of items from 0, whose keys may fall. */
#ifndef SPRI_REORDER_HEAP_H
#define SPRI_REORDER_HEAP_H

#include <stdint.h>

typedef struct spri_heap {
    double *keys; /* these two by item */
    int64_t *places;
    int64_t *items; /* the least first */
    int64_t size;
} spri_heap;

static inline void spri_heap_put(const spri_heap *heap, int64_t place, int64_t item) {
    heap->items[place] = item;
    heap->places[item] = place;
}

/* After its key has fallen. A new item starts at `places[item] = size++`. */
static inline void spri_heap_raise(const spri_heap *heap, int64_t item) {
    int64_t place = heap->places[item];
    for (; place > 0 && heap->keys[heap->items[(place - 1) / 2]] > heap->keys[item];
         place = (place - 1) / 2)
        spri_heap_put(heap, place, heap->items[(place - 1) / 2]);
    spri_heap_put(heap, place, item);
}

static inline int64_t spri_heap_pop(spri_heap *heap) {
    const int64_t *items = heap->items, least = items[0], last = items[--heap->size];
    int64_t place = 0;
    for (int64_t child; (child = 2 * place + 1) < heap->size; place = child) {
        child += heap->keys[items[child + 1]] < heap->keys[items[child]];
        if (heap->keys[items[child]] >= heap->keys[last])
            break;
        spri_heap_put(heap, place, items[child]);
    }
    spri_heap_put(heap, place, last);
    return least;
}

#endif
