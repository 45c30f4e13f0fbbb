! The Fortran interface, which docs/fortran.md describes. Compile this file with your program's
! compiler: it includes the others.
#include "c_interface.inc"
#include "constants.inc"
#include "calls.inc"

module spreorder_f32
#define NUMBER real(c_float)
#define NUMBER_TYPE SPR_F32
#include "arrays.inc"
end module

module spreorder_f64
#define NUMBER real(c_double)
#define NUMBER_TYPE SPR_F64
#include "arrays.inc"
end module

module spreorder_cf32
#define NUMBER complex(c_float_complex)
#define NUMBER_TYPE SPR_COMPLEX_F32
#include "arrays.inc"
end module

module spreorder_cf64
#define NUMBER complex(c_double_complex)
#define NUMBER_TYPE SPR_COMPLEX_F64
#include "arrays.inc"
end module

#include "objects.inc"

module spreorder
  use spreorder_constants
  use spreorder_calls, only: spr_context, spr_matrix, spr_ordering, spr_plan, spr_solver, &
                             spr_solve_report
  use spreorder_objects
  use spreorder_f32
  use spreorder_f64
  use spreorder_cf32
  use spreorder_cf64
  implicit none
end module
