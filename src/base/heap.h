/* A binary heap in an array that the caller owns. */
#pragma once

#include <stddef.h>

/* Defines two functions for a heap of `count` items, whose top is the one that `precedes(&a, &b)` all others:
 *
 *     void NAME_add(Type *heap, size_t count, Type item)    The array must have room for one more.
 *     Type NAME_take(Type *heap, size_t count)              Removes the top, which must exist.
 *
 * The caller keeps the count. It is a macro so that the comparison is inlined. */
#define DEFINE_HEAP(name, Type, precedes)                                                 \
    static inline void name##_add(Type heap[], size_t count, Type item)                   \
    {                                                                                     \
        size_t hole = count;                                                              \
        for (; hole > 0 && precedes(&item, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2) \
            heap[hole] = heap[(hole - 1) / 2];                                            \
        heap[hole] = item;                                                                \
    }                                                                                     \
                                                                                          \
    static inline Type name##_take(Type heap[], size_t count)                             \
    {                                                                                     \
        const size_t left = count - 1;                                                    \
        const Type top = heap[0], last = heap[left];                                      \
        size_t hole = 0;                                                                  \
        for (size_t child = 1; child < left; hole = child, child = 2 * hole + 1) {        \
            child += child + 1 < left && precedes(&heap[child + 1], &heap[child]);        \
            if (!precedes(&heap[child], &last)) break;                                    \
            heap[hole] = heap[child];                                                     \
        }                                                                                 \
        heap[hole] = last;                                                                \
        return top;                                                                       \
    }
