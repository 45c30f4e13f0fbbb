#ifndef SPRI_SOLVE_DRIVER_SENTENCES_H
#define SPRI_SOLVE_DRIVER_SENTENCES_H

#include <stdio.h>
#include <string.h>

/* Adds a sentence to `text`, an array, as far as it fits. */
#define SPRI_ADD_SENTENCE(text, ...)                                                               \
    do {                                                                                           \
        size_t length_ = strlen(text);                                                             \
        if (length_ > 0 && length_ + 1 < sizeof(text))                                             \
            (text)[length_++] = ' ';                                                               \
        snprintf((text) + length_, sizeof(text) - length_, __VA_ARGS__);                           \
    } while (0)

#endif
