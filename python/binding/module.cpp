// spreorder._core: the C library's handles, one for one. The package gives them their manners.
#include "handles.h"

NB_MODULE(_core, module) {
    nb::set_leak_warnings(false); // the package keeps its contexts to the end
    module.attr("version") = spr_version();
    bind_data(module);
    bind_adjacency(module);
    bind_files(module);
    bind_orderings(module);
    bind_products(module);
    bind_reports(module);
    bind_solver(module);
}
