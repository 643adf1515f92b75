/* The CPU back end and the encoder's quality, beside the peers. */
#include "tests/bench/bench.h"

#define RIVAL_COLUMNS "Work | Threads | fps | Peers | Ratio | Target | "

static const struct
{
  const char *name;
  const char *ours, *bbc, *ffmpeg; /* the settings of each encoder */
  double decode_target;
} transforms[] = {
  { "13/5", "",
      "-w=deslauriers-debuc-13-7 -d=4 --slicewidth=32 --sliceheight=16", NULL,
      4 },
  { "LeGall", "wavelet=legall5-3 depth=3 slice-height=8",
      "-w=legall -d=3 --slicewidth=32 --sliceheight=8",
      "-wavelet_type 5_3 -wavelet_depth 3 -slice_width 32 -slice_height 8", 2 },
};

static void
rival_row (const char *work, int threads, double ours, double ffmpeg,
    const char *other_name, double other, double target)
{
  const double best = MAX (ffmpeg, other);
  g_autoptr (GString) peers = g_string_new (NULL);

  if (ffmpeg > 0)
    g_string_append_printf (
        peers, "FFmpeg %.1f%s", ffmpeg, other > 0 ? ", " : "");
  if (other > 0)
    g_string_append_printf (peers, "%s %.1f", other_name, other);
  if (best > 0)
    table_row ("%s | %d | %.1f | %s | %.1f x | %.0f x | %s", work, threads,
        ours, peers->str, ours / best, target, verdict (ours >= target * best));
  else
    table_row ("%s | %d | %.1f | none ran | | | ", work, threads, ours);
}

static char *
on_cpu (const char *elements, int threads)
{
  return g_strdup_printf ("%s backend=cpu n-threads=%d", elements, threads);
}

static double
cpu_fps (const char *elements, int threads, GPtrArray *input)
{
  g_autofree char *description = on_cpu (elements, threads);

  return pipeline_fps (description, input, 1);
}

static void
bench_codec (GstSample *picture, size_t t)
{
  g_autoptr (GstSample) stream = NULL;
  g_autofree char *decoding = g_strdup_printf ("Decode %s", transforms[t].name);
  g_autofree char *encoding = g_strdup_printf ("Encode %s", transforms[t].name);
  g_autofree char *encoder = g_strdup_printf ("vc2enc %s", transforms[t].ours);
  g_autofree char *fastest =
      g_strdup_printf ("%s --speed=fastest", transforms[t].bbc);

  /* A peer's stream if there is one, since its decoder is made for that. */
  if (t == 0 && options.stream)
    stream = headline_stream ();
  else if (vc2hqencode_fps (picture, transforms[t].bbc, 4, 1, &stream) == 0)
    stream = encode (picture, 4, transforms[t].ours);

  g_autoptr (GPtrArray) streams = copies_of (stream);
  g_autoptr (GPtrArray) pictures = copies_of (picture);
  const char *path = scratch_file ("stream.vc2", stream, 12);
  const int counts[] = { 1, (int) g_get_num_processors () };
  for (size_t n = 0; n < G_N_ELEMENTS (counts); n++)
    rival_row (decoding, counts[n],
        cpu_fps ("vc2parse ! vc2dec", counts[n], streams),
        ffmpeg_decode_fps (path, counts[n]), "vc2hqdecode",
        vc2hqdecode_fps (path, counts[n]), transforms[t].decode_target);
  if (t == 0)
    rival_row ("The same with `discard-levels=1`", 1,
        cpu_fps ("vc2parse ! vc2dec discard-levels=1", 1, streams), 0, "whole",
        cpu_fps ("vc2parse ! vc2dec", 1, streams), 2);
  for (size_t n = 0; n < G_N_ELEMENTS (counts); n++)
    rival_row (encoding, counts[n], cpu_fps (encoder, counts[n], pictures),
        transforms[t].ffmpeg ? ffmpeg_encode_fps (picture, transforms[t].ffmpeg,
                                   4, counts[n], NULL)
                             : 0,
        "vc2hqencode", vc2hqencode_fps (picture, fastest, 4, counts[n], NULL),
        2);
}

static void
bench_flip (Video video, const char *direction)
{
  g_autoptr (GstElementFactory) factory =
      gst_element_factory_find ("videoflip");
  g_autoptr (GstSample) picture = picture_new (video, 0);
  g_autoptr (GPtrArray) pictures = copies_of (picture);
  g_autofree char *work =
      g_strdup_printf ("Flip %s, %s", video.format, direction);
  g_autofree char *ours =
      g_strdup_printf ("vc2filter video-direction=%s", direction);
  g_autofree char *theirs =
      g_strdup_printf ("videoflip video-direction=%s", direction);

  rival_row (work, 1, cpu_fps (ours, 1, pictures), 0, "videoflip",
      factory ? pipeline_fps (theirs, pictures, 1) : 0, 2);
}

void
bench_cpu (void)
{
  g_autoptr (GstSample) picture = picture_new (UHD, 0);
  g_autoptr (GPtrArray) pictures = copies_of (picture);

  table_begin ("CPU back end, UHD", RIVAL_COLUMNS);
  for (size_t t = 0; t < G_N_ELEMENTS (transforms); t++)
    bench_codec (picture, t);
  bench_flip (UHD, "horiz");
  bench_flip (UHD, "90r");
  bench_flip ((Video){ "RGBA", UHD.width, UHD.height }, "180");
  bench_flip ((Video){ "I420", UHD.width, UHD.height }, "90l");

  const double boxblur = ffmpeg_filter_fps ("boxblur=8:1", picture);
  const double avgblur = ffmpeg_filter_fps ("avgblur=8", picture);
  rival_row ("Blur, radius 8", 1,
      cpu_fps ("vc2filter blur-radius=8", 1, pictures), MAX (boxblur, avgblur),
      NULL, 0, 2);
}

void
bench_dirac (void)
{
  if (!options.dirac)
    return;

  g_autoptr (GstSample) stream = stream_from_file (options.dirac);
  const int cores = (int) g_get_num_processors ();
  const int counts[] = { 1, cores };

  table_begin ("Dirac, long GOP", RIVAL_COLUMNS);
  for (size_t n = 0; n < G_N_ELEMENTS (counts); n++) {
    g_autofree char *decoder = on_cpu ("vc2parse ! vc2dec", counts[n]);

    rival_row ("CPU", counts[n], clip_fps (decoder, stream),
        ffmpeg_decode_fps (options.dirac, counts[n]), NULL, 0, 2);
  }
  if (options.has_gpu)
    rival_row ("GPU", cores,
        clip_fps ("vc2parse ! vc2dec ! " ON_DEVICE, stream), 0, "Schroedinger",
        schroedinger_fps (options.dirac, cores), 2);
}

/* Takes @stream, which may be NULL. */
static double
quality_of (GstSample *stream, GstSample *picture)
{
  g_autoptr (GstSample) owned = stream;
  g_autoptr (GstSample) decoded =
      stream ? pipeline_convert ("vc2parse ! vc2dec", stream) : NULL;

  return decoded ? psnr (picture, decoded) : 0;
}

static void
quality_row (const char *name, GstSample *picture, int ratio, double margin)
{
  /* The first is its default. */
  static const char *const ffmpeg_settings[] = {
    "-wavelet_type 9_7 -wavelet_depth 4 -slice_width 32 -slice_height 16",
    "-wavelet_type 9_7 -wavelet_depth 4 -slice_width 64 -slice_height 32",
    "-wavelet_type 9_7 -wavelet_depth 3 -slice_width 128 -slice_height 64",
    "-wavelet_type 9_7 -wavelet_depth 4 -slice_width 256 -slice_height 128",
  };
  const int threads = (int) g_get_num_processors ();
  const double ours = quality_of (encode (picture, ratio, ""), picture);
  GstSample *stream;
  double ffmpeg[G_N_ELEMENTS (ffmpeg_settings)];
  double tuned = 0;

  for (size_t s = 0; s < G_N_ELEMENTS (ffmpeg_settings); s++) {
    ffmpeg_encode_fps (picture, ffmpeg_settings[s], ratio, threads, &stream);
    ffmpeg[s] = quality_of (stream, picture);
    tuned = MAX (tuned, ffmpeg[s]);
  }
  vc2hqencode_fps (picture, transforms[1].bbc, ratio, threads, &stream);

  const double bbc = quality_of (stream, picture);
  const double best = MAX (tuned, bbc);
  if (best > 0)
    table_row ("%s | %d:1 | %.1f | %.1f | %.1f | %.1f | +%.0f | %s", name,
        ratio, ours, ffmpeg[0], tuned, bbc, margin,
        verdict (ours >= best + margin));
  else
    table_row ("%s | %d:1 | %.1f | | | | | ", name, ratio, ours);
}

void
bench_quality (void)
{
  table_begin ("PSNR in dB, UHD",
      "Picture | Rate | vc2enc | FFmpeg | FFmpeg, tuned | vc2hqencode | Target "
      "| ");
  for (int p = 0;
      p < (options.pictures ? (int) g_strv_length (options.pictures) : 1);
      p++) {
    g_autoptr (GstSample) picture = picture_new (UHD, p);
    g_autofree char *name = g_path_get_basename (
        options.pictures ? options.pictures[p] : "built-in");

    quality_row (name, picture, 4, 2);
    quality_row (name, picture, 8, 6);
  }
}
