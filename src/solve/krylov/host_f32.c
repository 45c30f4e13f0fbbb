typedef float element;
typedef double scalar;
#define ELEMENT_TYPE SPR_F32
#define CODE spri_f32_code
#include "solve/krylov/host.inc"
