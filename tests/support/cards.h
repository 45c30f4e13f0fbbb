/* The limits of each architecture that the library is built for. */
#ifndef TESTS_SUPPORT_CARDS_H
#define TESTS_SUPPORT_CARDS_H

#include "core/context.h"

enum { KIB = 1 << 10, MIB = 1 << 20 };
static const spri_card CARDS[] = {
    {40, 1024, 64 * KIB, 64 * KIB, 4 * MIB, false},     /* 7.5, as a T4 */
    {108, 2048, 163 * KIB, 164 * KIB, 40 * MIB, false}, /* 8.0, as an A100 */
    {58, 1536, 99 * KIB, 100 * KIB, 48 * MIB, false},   /* 8.6, 8.9 and 12.0, as an L4 */
    {132, 2048, 227 * KIB, 228 * KIB, 50 * MIB, true},  /* 9.0 and 10.0, as an H100 */
};

#endif
