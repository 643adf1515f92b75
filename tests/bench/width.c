/* Decoding and encoding away from the headline stream. */
#include "tests/bench/bench.h"

static const char *
decoder (void)
{
  return options.has_gpu ? "vc2parse ! vc2dec ! " ON_DEVICE
                         : "vc2parse ! vc2dec";
}

static double
decode_fps (GstSample *stream, int n_streams)
{
  g_autoptr (GPtrArray) input = copies_of (stream);

  return pipeline_fps (decoder (), input, n_streams);
}

static void
case_row (
    const char *name, GstSample *picture, GstSample *stream, int n_streams)
{
  static double headline;
  const GstVideoInfo info = info_of (picture);
  g_autoptr (GPtrArray) input = copies_of (stream);

  /* Older GStreamer has no 12-bit 4:4:4 in CUDA memory. */
  const gboolean fits_device = GST_CHECK_VERSION (1, 24, 0) ||
      GST_VIDEO_INFO_FORMAT (&info) != GST_VIDEO_FORMAT_Y444_12LE;
  const double fps = pipeline_fps (
      fits_device ? decoder () : "vc2parse ! vc2dec", input, n_streams);
  const double cpu = options.has_gpu
      ? pipeline_fps ("vc2parse ! vc2dec backend=cpu", input, n_streams)
      : fps;
  const double rate = fps * count_samples (&info);

  headline = headline > 0 ? headline : rate;
  table_row ("%s | %.0f | %.2f | %.0f", name, fps, headline / rate, cpu);
  gst_sample_unref (stream);
}

static void
bench_cases (void)
{
  static const struct
  {
    const char *name;
    Video video;
    int ratio;
    const char *settings;
    int n_streams;
  } cases[] = {
    { "UHD, 4:1", { "I422_10LE", 3840, 2160 }, 4, "", 1 },
    { "2:1", { "I422_10LE", 3840, 2160 }, 2, "", 1 },
    { "16:1", { "I422_10LE", 3840, 2160 }, 16, "", 1 },
    { "Lossless", { "I422_10LE", 3840, 2160 }, 1, "rate-control=lossless", 1 },
    { "Slices of 16x8, depth 3", { "I422_10LE", 3840, 2160 }, 4,
        "depth=3 slice-width=16 slice-height=8", 1 },
    { "Slices of 256x128", { "I422_10LE", 3840, 2160 }, 4,
        "slice-width=256 slice-height=128", 1 },
    { "One slice", { "I422_10LE", 3840, 2160 }, 4,
        "slice-width=3840 slice-height=2160", 1 },
    { "4:2:0, 8 bits", { "I420", 3840, 2160 }, 4, "", 1 },
    { "4:4:4, 12 bits", { "Y444_12LE", 3840, 2160 }, 4, "", 1 },
    { "3001x1777", { "I422_10LE", 3001, 1777 }, 4, "", 1 },
    { "Sixteen 1080p streams, in all", { "I422_10LE", 1920, 1080 }, 4, "", 16 },
  };
  g_autoptr (GstSample) uhd = picture_new (UHD, 0);
  g_autoptr (GstSample) noise = noise_new (UHD);
  g_autoptr (GstSample) interlaced = gst_sample_copy (uhd);
  g_autoptr (GstCaps) caps = gst_caps_copy (gst_sample_get_caps (uhd));

  table_begin ("Decoding other streams",
      options.has_gpu ? "Stream | GPU, fps | Time a sample | CPU, fps"
                      : "Stream | fps | Time a sample | CPU, fps");
  for (size_t c = 0; c < G_N_ELEMENTS (cases); c++) {
    g_autoptr (GstSample) picture = picture_new (cases[c].video, 0);

    case_row (cases[c].name, picture,
        encode (picture, cases[c].ratio, cases[c].settings),
        cases[c].n_streams);
  }
  gst_caps_set_simple (
      caps, "interlace-mode", G_TYPE_STRING, "interleaved", NULL);
  gst_sample_set_caps (interlaced, caps);
  case_row ("Fields", uhd, encode (interlaced, 4, "picture-coding=fields"), 1);
  case_row ("Noise", noise, encode (noise, 4, ""), 1);
}

void
bench_width (void)
{
  static const char *const wavelets[] = { "dd13-7", "dd9-7", "legall5-3",
    "haar0", "haar1", "fidelity", "daub9-7" };
  static const int heights[] = { 720, 1080, 2160, 4320 };
  GstSample *pictures[G_N_ELEMENTS (heights)];

  for (size_t h = 0; h < G_N_ELEMENTS (heights); h++)
    pictures[h] =
        picture_new ((Video){ UHD.format, heights[h] * 16 / 9, heights[h] }, 0);

  table_begin ("Decoding each profile and wavelet, in fps",
      "Profile | Wavelet | 720p | 1080p | UHD | 8K");
  for (size_t w = 0; w < G_N_ELEMENTS (wavelets); w++) {
    g_autofree char *settings = g_strdup_printf ("wavelet=%s", wavelets[w]);
    double fps[G_N_ELEMENTS (heights)];

    for (size_t h = 0; h < G_N_ELEMENTS (heights); h++) {
      g_autoptr (GstSample) stream = encode (pictures[h], 4, settings);
      fps[h] = decode_fps (stream, 1);
    }
    table_row ("HQ | %s | %.0f | %.0f | %.0f | %.0f", wavelets[w], fps[0],
        fps[1], fps[2], fps[3]);
  }
  for (size_t h = 0; h < G_N_ELEMENTS (heights); h++)
    gst_sample_unref (pictures[h]);
  bench_cases ();
}
