typedef double _Complex element;
typedef double _Complex scalar;
#define TYPE_NAME "_cf64"
#define CODE spri_cf64_code
#include "solve/iterative/typed.inc"
