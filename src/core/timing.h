/* Timing work on a context. */
#ifndef SPRI_CORE_TIMING_H
#define SPRI_CORE_TIMING_H

/* It sorts the samples. */
double spri_median(double *samples, int count);

#endif
