typedef double _Complex element;
typedef double _Complex scalar;
#define ELEMENT_TYPE SPR_COMPLEX_F64
#define CODE spri_cf64_code
#include "solve/krylov/host.inc"
