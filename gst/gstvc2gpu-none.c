/* For builds without CUDA. With no context, nothing asks for memory. */
#include "gst/gstvc2gpu.h"

GstCaps *
gst_vc2_gpu_caps (void)
{
  return gst_caps_new_empty ();
}

Vc2Engine *
gst_vc2_gpu_open (GstElement *element, gint device_id, gint n_threads,
    GstObject **context, GError **error)
{
  vc2_fail (error, VC2_ERROR_DEVICE, "This plugin was built without CUDA");
  return NULL;
}

void
gst_vc2_gpu_set_context (GstElement *element, GstContext *offered,
    gint device_id, GstObject **context)
{
}

gboolean
gst_vc2_gpu_query_context (
    GstElement *element, GstQuery *query, GstObject *context)
{
  return FALSE;
}

GstBufferPool *
gst_vc2_gpu_pool (GstObject *context, GstBufferPool *offered)
{
  g_return_val_if_reached (NULL);
}

GstAllocator *
gst_vc2_gpu_pinned_allocator (GstObject *context)
{
  g_return_val_if_reached (NULL);
}

GstMapFlags
gst_vc2_gpu_map_flag (
    GstObject *context, GstBuffer *buffer, gboolean *reachable)
{
  *reachable = FALSE;
  return 0;
}

void
gst_vc2_gpu_await_writer (GstBuffer *buffer)
{
}
