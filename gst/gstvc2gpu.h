/* All that the plugin asks of GStreamer's CUDA library. A build has either
 * gstvc2gpu-cuda.c or gstvc2gpu-none.c. A context is a GstCudaContext. */
#pragma once

#include <gst/video/video.h>

#include "codec/engine.h"
#include "gst/gstvc2.h"

G_BEGIN_DECLS

#define GST_VC2_GPU_FEATURE "memory:CUDAMemory"

/* The formats that device memory can hold, as caps with that feature. */
GstCaps *gst_vc2_gpu_caps (void);

/* Finds or makes *@context, and starts an engine on it. */
Vc2Engine *gst_vc2_gpu_open (GstElement *element, gint device_id,
    gint n_threads, GstObject **context, GError **error);

void gst_vc2_gpu_set_context (GstElement *element, GstContext *offered,
    gint device_id, GstObject **context);
gboolean gst_vc2_gpu_query_context (
    GstElement *element, GstQuery *query, GstObject *context);

/* Returns @offered, which may be NULL, if it is a pool of @context, and
 * otherwise a new one. */
GstBufferPool *gst_vc2_gpu_pool (GstObject *context, GstBufferPool *offered);

/* System memory that the device copies to and from at full speed. */
GstAllocator *gst_vc2_gpu_pinned_allocator (GstObject *context);

/* The flag that maps @buffer where it is; 0 for system memory. @reachable says
 * whether kernels in @context can use that address. */
GstMapFlags gst_vc2_gpu_map_flag (
    GstObject *context, GstBuffer *buffer, gboolean *reachable);

/* Waits for whoever wrote a buffer that is mapped with that flag. */
void gst_vc2_gpu_await_writer (GstBuffer *buffer);

G_END_DECLS
