/* The GPU back end. It uses the CUDA context that is current, and keeps no
 * state outside its lanes. */
#pragma once

#include "codec/backend.h"

G_BEGIN_DECLS

extern const Vc2Backend vc2_cuda_backend;

/* Page-locked host memory, which the device copies ten times as fast. */
void *vc2_cuda_pinned_alloc (size_t size);
bool vc2_cuda_pinned_free (void *memory);

G_END_DECLS
