#include "gst/gstvc2coefficients.h"

#include "gst/gstvc2gpu.h"

/* Band offsets follow from this, by vc2_layout_init (). */
typedef struct
{
  Vc2Sequence sequence;
  Vc2Transform transforms[VC2_MAX_PICTURES];
  gint narrow_levels[VC2_MAX_PICTURES];
} Description;

typedef struct
{
  GstMeta meta;
  Description description;
} CoefficientMeta;

static const GstMetaInfo *meta_info (void);

static gboolean
meta_init (GstMeta *meta, gpointer params, GstBuffer *buffer)
{
  ((CoefficientMeta *) meta)->description =
      params ? *(const Description *) params : (Description){};
  return TRUE;
}

static gboolean
meta_transform (
    GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  return GST_META_TRANSFORM_IS_COPY (type) &&
      !((GstMetaTransformCopy *) data)->region &&
      gst_buffer_add_meta (
          to, meta->info, &((CoefficientMeta *) meta)->description);
}

static gpointer
register_meta (gpointer data)
{
  static const gchar *tags[] = { GST_META_TAG_MEMORY_STR, NULL };

  return (gpointer) gst_meta_register (
      gst_meta_api_type_register ("GstVc2CoefficientMetaAPI", tags),
      "GstVc2CoefficientMeta", sizeof (CoefficientMeta), meta_init, NULL,
      meta_transform);
}

static const GstMetaInfo *
meta_info (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, register_meta, NULL);
}

static gsize
picture_offset (const Description *description, gint picture)
{
  gsize offset = 0;

  for (gint p = 0; p < picture; p++)
    offset += vc2_layout_capacity (
        &description->sequence, description->transforms[p]);
  return offset;
}

static gsize
frame_size (const Description *description)
{
  const gint last =
      vc2_sequence_pictures_per_frame (&description->sequence) - 1;
  Vc2Layout layout;

  vc2_layout_init (&layout, &description->sequence,
      description->transforms[last], description->narrow_levels[last]);
  return picture_offset (description, last) + layout.size;
}

static gboolean
map_described (GstVc2MappedCoefficients *mapped, const GstVc2Device *device,
    GstBuffer *buffer, const Description *description, GstMapFlags access,
    GError **error)
{
  gboolean reachable;
  const GstMapFlags flag =
      gst_vc2_gpu_map_flag (gst_vc2_device_gpu (device), buffer, &reachable);

  if (!gst_buffer_map (buffer, &mapped->map, access | flag))
    return vc2_fail (error, VC2_ERROR_DEVICE, "Could not map the coefficients");
  if (flag && access == GST_MAP_READ)
    gst_vc2_gpu_await_writer (buffer);

  mapped->buffer = buffer;
  mapped->sequence = description->sequence;
  for (gint p = 0; p < vc2_sequence_pictures_per_frame (&mapped->sequence);
      p++) {
    vc2_layout_init (&mapped->pictures[p].layout, &mapped->sequence,
        description->transforms[p], description->narrow_levels[p]);
    mapped->pictures[p].data =
        mapped->map.data + picture_offset (description, p);
    mapped->pictures[p].on_device = reachable;
  }
  return TRUE;
}

GstBuffer *
gst_vc2_coefficients_new (GstVc2MappedCoefficients *mapped,
    GstVc2BytePool *pool, const GstVc2Device *device, gboolean on_device,
    const Vc2Sequence *sequence, const Vc2Transform *transforms,
    gint narrow_levels, GError **error)
{
  Description description = { .sequence = *sequence,
    .narrow_levels = { narrow_levels, narrow_levels } };

  memcpy (description.transforms, transforms, sizeof description.transforms);

  GstBuffer *buffer = gst_vc2_byte_pool_acquire (
      pool, device, frame_size (&description), on_device, error);
  if (buffer &&
      !map_described (
          mapped, device, buffer, &description, GST_MAP_WRITE, error))
    gst_clear_buffer (&buffer);
  return buffer;
}

static gboolean
describes (const Description *description, const GstVideoInfo *info, gsize size)
{
  const Vc2Sequence *sequence = &description->sequence;
  GstVideoInfo described;

  if (!vc2_sequence_check (sequence, NULL))
    return FALSE;
  for (gint p = 0; p < vc2_sequence_pictures_per_frame (sequence); p++) {
    if (!vc2_transform_check (description->transforms[p], sequence, NULL))
      return FALSE;
  }
  gst_vc2_sequence_to_info (sequence, 0, &described);
  return described.finfo == info->finfo && described.width == info->width &&
      described.height == info->height && frame_size (description) <= size;
}

gboolean
gst_vc2_coefficients_map (GstVc2MappedCoefficients *mapped,
    const GstVc2Device *device, const GstVideoInfo *info, GstBuffer *buffer,
    GError **error)
{
  const CoefficientMeta *meta =
      (CoefficientMeta *) gst_buffer_get_meta (buffer, meta_info ()->api);

  if (!meta)
    return vc2_fail (
        error, VC2_ERROR_UNSUPPORTED, "A buffer of coefficients has no meta");
  if (!describes (&meta->description, info, gst_buffer_get_size (buffer)))
    return vc2_fail (error, VC2_ERROR_UNSUPPORTED,
        "The meta on a buffer of coefficients does not fit the buffer or its "
        "caps");
  return map_described (
      mapped, device, buffer, &meta->description, GST_MAP_READ, error);
}

void
gst_vc2_coefficients_unmap (GstVc2MappedCoefficients *mapped)
{
  GstBuffer *buffer = g_steal_pointer (&mapped->buffer);

  if (!buffer)
    return;

  const gboolean written = (mapped->map.flags & GST_MAP_WRITE) != 0;
  gst_buffer_unmap (buffer, &mapped->map);
  if (written) {
    Description description = { .sequence = mapped->sequence };

    for (gint p = 0; p < vc2_sequence_pictures_per_frame (&mapped->sequence);
        p++) {
      description.transforms[p] = mapped->pictures[p].layout.transform;
      description.narrow_levels[p] = mapped->pictures[p].layout.narrow_levels;
    }
    gst_buffer_add_meta (buffer, meta_info (), &description);
  }
}
