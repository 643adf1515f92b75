/* Decoding and encoding away from the headline stream. */
#include "tests/bench/bench.h"

static const char *
decoder (void)
{
  return options.has_gpu ? "vc2parse ! vc2dec ! " ON_DEVICE
                         : "vc2parse ! vc2dec";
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

void
bench_width (void)
{
  static const struct
  {
    const char *name;
    Video video;
    const char *settings;
    int ratio;
    int n_streams;
  } cases[] = {
    { "UHD, 4:1", { "I422_10LE", 3840, 2160 }, "", 4, 1 },
    { "2:1", { "I422_10LE", 3840, 2160 }, "", 2, 1 },
    { "16:1", { "I422_10LE", 3840, 2160 }, "", 16, 1 },
    { "Lossless", { "I422_10LE", 3840, 2160 }, "rate-control=lossless", 1, 1 },
    { "Slices of 16x8, depth 3", { "I422_10LE", 3840, 2160 },
        "depth=3 slice-width=16 slice-height=8", 4, 1 },
    { "Slices of 256x128", { "I422_10LE", 3840, 2160 },
        "slice-width=256 slice-height=128", 4, 1 },
    { "One slice", { "I422_10LE", 3840, 2160 },
        "slice-width=3840 slice-height=2160", 4, 1 },
    { "4:2:0, 8 bits", { "I420", 3840, 2160 }, "", 4, 1 },
    { "4:4:4, 12 bits", { "Y444_12LE", 3840, 2160 }, "", 4, 1 },
    { "3001x1777", { "I422_10LE", 3001, 1777 }, "", 4, 1 },
    { "Sixteen 1080p streams, in all", { "I422_10LE", 1920, 1080 }, "", 4, 16 },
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
  case_row ("Fragments of four slices", uhd,
      foreign_stream (uhd, FRAGMENTS, VC2_WAVELET_DD13_7), 1);
  case_row ("Asymmetric transform", uhd,
      foreign_stream (uhd, ASYMMETRIC, VC2_WAVELET_LEGALL5_3), 1);
  case_row (
      "Low Delay", uhd, foreign_stream (uhd, LOW_DELAY, VC2_WAVELET_DD13_7), 1);
  case_row ("Noise", noise, encode (noise, 4, ""), 1);
}

#define SIZES 4

typedef struct
{
  GstSample *pictures[SIZES];
  GstSample *low_delay[VC2_WAVELETS][SIZES];
} Grid;

static void
write_low_delay (void *data, int index)
{
  Grid *grid = data;
  const int size = SIZES - 1 - index / VC2_WAVELETS;

  grid->low_delay[index % VC2_WAVELETS][size] =
      foreign_stream (grid->pictures[size], LOW_DELAY, index % VC2_WAVELETS);
}

void
bench_wavelets (void)
{
  static const char *const names[] = { "dd9-7", "legall5-3", "dd13-7", "haar0",
    "haar1", "fidelity", "daub9-7" };
  static const int heights[SIZES] = { 720, 1080, 2160, 4320 };
  /* The tests' writer is slow, and takes a gigabyte at 8K. */
  Vc2Threads *threads =
      vc2_threads_new (MIN ((int) g_get_num_processors (), VC2_WAVELETS), NULL);
  Grid grid;

  for (int s = 0; s < SIZES; s++)
    grid.pictures[s] =
        picture_new ((Video){ UHD.format, heights[s] * 16 / 9, heights[s] }, 0);
  vc2_threads_run (threads, VC2_WAVELETS * SIZES, write_low_delay, &grid);
  vc2_threads_free (threads);

  table_begin ("Decoding each profile and wavelet, in fps",
      "Profile | Wavelet | 720p | 1080p | UHD | 8K");
  for (int row = 0; row < 2 * VC2_WAVELETS; row++) {
    const int w = row % VC2_WAVELETS;
    g_autofree char *settings = g_strdup_printf ("wavelet=%s", names[w]);
    double fps[SIZES];

    for (int s = 0; s < SIZES; s++) {
      g_autoptr (GstSample) stream = row < VC2_WAVELETS
          ? encode (grid.pictures[s], 4, settings)
          : grid.low_delay[w][s];
      g_autoptr (GPtrArray) input = copies_of (stream);

      fps[s] = pipeline_fps (decoder (), input, 1);
    }
    table_row ("%s | %s | %.0f | %.0f | %.0f | %.0f",
        row < VC2_WAVELETS ? "HQ" : "Low Delay", names[w], fps[0], fps[1],
        fps[2], fps[3]);
  }
  for (int s = 0; s < SIZES; s++)
    gst_sample_unref (grid.pictures[s]);
}
