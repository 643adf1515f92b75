/* Source pictures of any size and planar format. */
#include <math.h>

#include "codec/image.h"
#include "tests/bench/bench.h"

#define MASTER_CAPS "video/x-raw,format=Y444_16LE,colorimetry=bt709"

static GstSample *
sample_new (Video video, GstVideoFrame *frame)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info, gst_video_format_from_string (video.format),
      video.width, video.height);
  info.fps_n = 25;

  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);
  g_autoptr (GstBuffer) buffer =
      gst_buffer_new_allocate (NULL, info.size, NULL);
  g_assert_true (gst_video_frame_map (frame, &info, buffer, GST_MAP_WRITE));
  return gst_sample_new (buffer, caps, NULL, NULL);
}

static guint8 *
sample_at (const GstVideoFrame *frame, guint c, int x, int y)
{
  return GST_VIDEO_FRAME_COMP_DATA (frame, c) +
      (gssize) y * GST_VIDEO_FRAME_COMP_STRIDE (frame, c) +
      (gssize) x * GST_VIDEO_FRAME_COMP_PSTRIDE (frame, c);
}

/* @source gives 16 bits for a component at a place in the luma grid. */
static GstSample *
paint (Video video, guint (*source) (const void *data, guint c, int x, int y),
    const void *data)
{
  GstVideoFrame frame;
  GstSample *sample = sample_new (video, &frame);
  const GstVideoFormatInfo *format = frame.info.finfo;

  for (guint c = 0; c < format->n_components; c++) {
    const int width = GST_VIDEO_FRAME_COMP_WIDTH (&frame, c);
    const guint spare_bits = 16 - format->depth[c];

    for (int y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT (&frame, c); y++) {
      for (int x = 0; x < width; x++)
        vc2_sample_store (sample_at (&frame, c, x, y), spare_bits < 8 ? 2 : 1,
            source (
                data, c % 3, x << format->w_sub[c], y << format->h_sub[c]) >>
                spare_bits);
    }
  }
  gst_video_frame_unmap (&frame);
  return sample;
}

static guint
white_noise (const void *data, guint c, int x, int y)
{
  guint32 hash =
      (guint32) x * 0x9e3779b1U + (guint32) y * 0x85ebca77U + c * 0xc2b2ae3dU;

  hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
  hash = (hash ^ hash >> 12) * 0x297a2d39U;
  return hash >> 16;
}

/* Blocks of every size, fainter as they get smaller, like a photograph. */
static guint
landscape (const void *data, guint c, int x, int y)
{
  int value = 1 << 15;

  for (int octave = 0; octave < 9; octave += 2)
    value += ((int) white_noise (NULL, c + 3 * octave, (x + y / 3) >> octave,
                  (y + x / 5) >> octave) -
                 (1 << 15)) /
        ((c ? 512 : 256) >> (octave * 3 / 4));
  return value;
}

static int
mirror (int position, int size)
{
  return position / size % 2 ? size - 1 - position % size : position % size;
}

static guint
photograph (const void *data, guint c, int x, int y)
{
  const GstVideoFrame *master = data;

  return GST_READ_UINT16_LE (sample_at (master, c,
      mirror (x, master->info.width), mirror (y, master->info.height)));
}

static GstVideoFrame *
load (const char *path)
{
  g_autofree char *description =
      g_strdup_printf ("filesrc location=\"%s\" ! decodebin ! videoconvert "
                       "dither=none ! " MASTER_CAPS " ! appsink name=sink",
          path);
  GstVideoFrame *master = g_new (GstVideoFrame, 1);
  GError *error = NULL;
  g_autoptr (GstElement) pipeline = gst_parse_launch (description, &error);
  GstVideoInfo info;

  require (error);
  gst_element_set_state (pipeline, GST_STATE_PAUSED);

  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstSample) sample =
      gst_app_sink_try_pull_preroll (GST_APP_SINK (sink), 10 * GST_SECOND);
  if (!sample ||
      !gst_video_info_from_caps (&info, gst_sample_get_caps (sample)) ||
      !gst_video_frame_map (
          master, &info, gst_sample_get_buffer (sample), GST_MAP_READ))
    require (g_error_new (G_FILE_ERROR, G_FILE_ERROR_FAILED,
        "cannot read a picture from %s", path));
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return master;
}

GstSample *
picture_new (Video video, int index)
{
  static GstVideoFrame *master;
  static int loaded = -1;

  if (!options.pictures)
    return paint (video, landscape, NULL);
  if (index != loaded) {
    if (master)
      gst_video_frame_unmap (master);
    g_free (master);
    master = load (options.pictures[loaded = index]);
  }
  return paint (video, photograph, master);
}

GstSample *
noise_new (Video video)
{
  return paint (video, white_noise, NULL);
}

double
count_samples (const GstVideoInfo *info)
{
  double samples = 0;

  for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS (info); c++)
    samples += (double) GST_VIDEO_INFO_COMP_WIDTH (info, c) *
        GST_VIDEO_INFO_COMP_HEIGHT (info, c);
  return samples;
}

GstVideoInfo
info_of (GstSample *picture)
{
  GstVideoInfo info;

  g_assert_true (
      gst_video_info_from_caps (&info, gst_sample_get_caps (picture)));
  return info;
}

guint
kbit_rate (GstSample *picture, int ratio)
{
  const GstVideoInfo info = info_of (picture);

  return (guint) (count_samples (&info) * GST_VIDEO_INFO_COMP_DEPTH (&info, 0) *
      info.fps_n / 1000 / ratio);
}

double
psnr (GstSample *a, GstSample *b)
{
  const GstVideoInfo info = info_of (a);
  const double peak = (1 << GST_VIDEO_INFO_COMP_DEPTH (&info, 0)) - 1;
  GstMapInfo maps[2];
  double error = 0;

  g_assert_true (
      gst_buffer_map (gst_sample_get_buffer (a), &maps[0], GST_MAP_READ));
  g_assert_true (
      gst_buffer_map (gst_sample_get_buffer (b), &maps[1], GST_MAP_READ));
  for (gsize at = 0; at < info.size; at += 2)
    error += pow (GST_READ_UINT16_LE (maps[0].data + at) -
            GST_READ_UINT16_LE (maps[1].data + at),
        2);
  gst_buffer_unmap (gst_sample_get_buffer (a), &maps[0]);
  gst_buffer_unmap (gst_sample_get_buffer (b), &maps[1]);
  return 10 * log10 (peak * peak * count_samples (&info) / error);
}
