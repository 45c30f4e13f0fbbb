typedef double element;
typedef double scalar;
#define TYPE_NAME "_f64"
#define CODE spri_f64_code
#include "solve/iterative/typed.inc"
