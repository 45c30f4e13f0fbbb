typedef double element;
typedef double scalar;
#define ELEMENT_TYPE SPR_F64
#define CODE spri_f64_code
#include "solve/krylov/host.inc"
