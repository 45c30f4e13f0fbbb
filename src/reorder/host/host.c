#include "reorder/host/host.h"

const spri_reorder_kernels spri_host_reorder_kernels = {
    .permute = spri_host_permute,
    .argsort = spri_host_argsort,
    .degree_keys = spri_host_degree_keys,
    .first_appearances = spri_host_first_appearances,
    .gray = spri_host_gray,
    .rcm = spri_host_rcm,
    .color = spri_host_color,
};
