typedef float element;
typedef double scalar;
#define TYPE_NAME "_f32"
#define CODE spri_f32_code
#include "solve/iterative/typed.inc"
