#include "gst/gstvc2memory.h"

#include "gst/gstvc2features.h"
#include "gst/gstvc2gpu.h"

#define CACHE_LINE_MASK 63

/* A CUDA pool only holds video. Rows of this width get no padding, so bytes
 * pose as such a picture. */
#define STAND_IN_WIDTH 4096
#define STAND_IN_ROW_BYTES ((gsize) 4 * STAND_IN_WIDTH)

static gboolean
configure (GstBufferPool *pool, GstCaps *caps, guint *size, guint min,
    guint max, GstAllocator *allocator, gboolean video_meta)
{
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_set_params (config, caps, *size, min, max);
  if (allocator)
    gst_buffer_pool_config_set_allocator (
        config, allocator, &(GstAllocationParams){ .align = CACHE_LINE_MASK });
  if (video_meta)
    gst_buffer_pool_config_add_option (
        config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  if (!gst_buffer_pool_set_config (pool, config))
    return FALSE;

  /* The pool may have padded the rows. */
  config = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_get_params (config, NULL, size, NULL, NULL);
  gst_structure_free (config);
  return TRUE;
}

static GstAllocator *
system_allocator (const GstVc2Device *device)
{
  GstObject *gpu = device ? gst_vc2_device_gpu (device) : NULL;

  return gpu ? gst_vc2_gpu_pinned_allocator (gpu) : gst_allocator_find (NULL);
}

static GstBufferPool *
new_video_pool (
    const GstVc2Device *device, GstCaps *caps, guint *size, guint min)
{
  const gboolean on_device = gst_vc2_caps_are_on_device (caps);
  g_autoptr (GstAllocator) allocator =
      on_device ? NULL : system_allocator (device);
  GstBufferPool *pool = on_device
      ? gst_vc2_gpu_pool (gst_vc2_device_gpu (device), NULL)
      : gst_video_buffer_pool_new ();

  if (!configure (pool, caps, size, min, 0, allocator, TRUE))
    gst_clear_object (&pool);
  return pool;
}

/* The GPU's output reaches system memory fastest through a pool of ours. */
static gboolean
suits_device (const GstVc2Device *device, GstBufferPool *pool, GstCaps *caps)
{
  GstObject *gpu = gst_vc2_device_gpu (device);
  g_autoptr (GstBufferPool) usable = gpu && gst_vc2_caps_are_on_device (caps)
      ? gst_vc2_gpu_pool (gpu, pool)
      : NULL;

  return !gst_buffer_pool_is_active (pool) && (!gpu || usable == pool);
}

gboolean
gst_vc2_decide_allocation (GstVc2Device *device, GstQuery *query, guint extra)
{
  g_autoptr (GstBufferPool) pool = NULL;
  GstVideoInfo info;
  GstCaps *caps;
  guint size = 0;
  guint min = 0;
  guint max = 0;

  gst_query_parse_allocation (query, &caps, NULL);
  if (!caps || !gst_video_info_from_caps (&info, caps))
    return FALSE;
  if (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (query, 0, &pool, &size, &min, &max);
  min += extra;
  size = MAX (size, info.size);

  if (!pool || (max && max <= min) || !suits_device (device, pool, caps) ||
      !configure (pool, caps, &size, min, max, NULL,
          gst_query_find_allocation_meta (
              query, GST_VIDEO_META_API_TYPE, NULL))) {
    gst_clear_object (&pool);
    size = info.size;
    max = 0;
    pool = new_video_pool (device, caps, &size, min);
  }

  while (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);
  gst_query_add_allocation_pool (query, pool, size, min, max);
  return pool != NULL;
}

gboolean
gst_vc2_propose_allocation (
    GstVc2Device *device, GstQuery *query, guint extra, gboolean any_strides)
{
  GstVideoInfo info;
  GstCaps *caps;

  gst_query_parse_allocation (query, &caps, NULL);
  if (!caps || !gst_video_info_from_caps (&info, caps) ||
      (gst_vc2_caps_are_on_device (caps) && !gst_vc2_device_gpu (device)))
    return FALSE;

  guint size = info.size;
  g_autoptr (GstBufferPool) pool = new_video_pool (device, caps, &size, extra);
  gst_query_add_allocation_pool (query, pool, size, extra, 0);
  if (any_strides || gst_vc2_caps_are_on_device (caps))
    gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  /* Upstream configures the pool again, with the allocator that it finds. */
  if (!gst_vc2_caps_are_on_device (caps)) {
    g_autoptr (GstAllocator) allocator = system_allocator (device);
    gst_query_add_allocation_param (
        query, allocator, &(GstAllocationParams){ .align = CACHE_LINE_MASK });
  }
  return TRUE;
}

static gboolean
lies_within_memory (const GstVideoFrame *frame, const Vc2Image *image)
{
  for (gint c = 0; c < (gint) GST_VIDEO_FRAME_N_COMPONENTS (frame); c++) {
    const Vc2Channel *channel = &image->channels[c];
    const guint plane = GST_VIDEO_FRAME_COMP_PLANE (frame, c);
    const GstMapInfo *map = &frame->map[frame->meta ? plane : 0];
    const guint8 *start = frame->data[plane];
    const gssize row_bytes = channel->width * channel->step;

    if (channel->stride < row_bytes ||
        (channel->height - 1) * channel->stride + row_bytes >
            map->data + map->size - start ||
        ((guintptr) start | channel->stride) % image->sample_size)
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_vc2_frame_map (GstVc2MappedFrame *mapped, const GstVc2Device *device,
    const GstVideoInfo *info, GstBuffer *buffer, GstMapFlags access,
    GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  gboolean reachable;
  const GstMapFlags flag =
      gst_vc2_gpu_map_flag (gst_vc2_device_gpu (device), buffer, &reachable);
  const gboolean matches = !meta ||
      (meta->format == GST_VIDEO_INFO_FORMAT (info) &&
          meta->n_planes == GST_VIDEO_INFO_N_PLANES (info) &&
          (gint) meta->width >= info->width &&
          (gint) meta->height >= info->height);

  *mapped = (GstVc2MappedFrame){};
  if (matches &&
      gst_video_frame_map (&mapped->frame, info, buffer,
          access | flag | GST_VIDEO_FRAME_MAP_FLAG_NO_REF)) {
    mapped->frame.info.width = info->width;
    mapped->frame.info.height = info->height;
    mapped->image = gst_vc2_frame_to_image (&mapped->frame);
    mapped->image.on_device = reachable;
    if (flag && access == GST_MAP_READ)
      gst_vc2_gpu_await_writer (buffer);
    if (lies_within_memory (&mapped->frame, &mapped->image))
      return TRUE;
    gst_vc2_frame_unmap (mapped);
  }
  return vc2_fail (error, VC2_ERROR_UNSUPPORTED,
      "A video buffer is too small or wrongly laid out for %s at %dx%d",
      GST_VIDEO_INFO_NAME (info), info->width, info->height);
}

void
gst_vc2_frame_unmap (GstVc2MappedFrame *mapped)
{
  if (mapped->frame.buffer)
    gst_video_frame_unmap (&mapped->frame);
  mapped->frame.buffer = NULL;
}

static GstBufferPool *
new_byte_pool (const GstVc2Device *device, gsize bytes, gboolean on_device)
{
  guint size = vc2_round_up (bytes, STAND_IN_ROW_BYTES);

  if (on_device) {
    g_autoptr (GstCaps) caps = gst_caps_new_simple (GST_VC2_RAW, "format",
        G_TYPE_STRING, "RGBA", "width", G_TYPE_INT, STAND_IN_WIDTH, "height",
        G_TYPE_INT, (gint) (size / STAND_IN_ROW_BYTES), NULL);

    gst_caps_set_features_simple (
        caps, gst_caps_features_from_string (GST_VC2_GPU_FEATURE));
    return new_video_pool (device, caps, &size, 0);
  }

  g_autoptr (GstAllocator) allocator = system_allocator (device);
  GstBufferPool *pool = gst_buffer_pool_new ();
  if (!configure (pool, NULL, &size, 0, 0, allocator, FALSE))
    gst_clear_object (&pool);
  return pool;
}

GstBuffer *
gst_vc2_byte_pool_acquire (GstVc2BytePool *pool, const GstVc2Device *device,
    gsize size, gboolean on_device, GError **error)
{
  GstBuffer *buffer = NULL;

  if (!pool->pool || size > pool->size || size < pool->size / 16 ||
      on_device != pool->on_device) {
    gst_vc2_byte_pool_clear (pool);
    if (size < G_MAXUINT - STAND_IN_ROW_BYTES)
      *pool = (GstVc2BytePool){ new_byte_pool (device, size, on_device), size,
        on_device };
  }
  if (!pool->pool || !gst_buffer_pool_set_active (pool->pool, TRUE) ||
      gst_buffer_pool_acquire_buffer (pool->pool, &buffer, NULL) != GST_FLOW_OK)
    vc2_fail (error, VC2_ERROR_DEVICE,
        "Out of memory for a buffer of %" G_GSIZE_FORMAT " bytes", size);
  return buffer;
}

void
gst_vc2_byte_pool_clear (GstVc2BytePool *pool)
{
  if (pool->pool)
    gst_buffer_pool_set_active (pool->pool, FALSE);
  gst_clear_object (&pool->pool);
}
