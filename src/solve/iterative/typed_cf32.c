typedef float _Complex element;
typedef double _Complex scalar;
#define TYPE_NAME "_cf32"
#define CODE spri_cf32_code
#include "solve/iterative/typed.inc"
