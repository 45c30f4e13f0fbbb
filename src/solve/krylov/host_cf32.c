typedef float _Complex element;
typedef double _Complex scalar;
#define ELEMENT_TYPE SPR_COMPLEX_F32
#define CODE spri_cf32_code
#include "solve/krylov/host.inc"
