/* Times the stages on their own, in the back end's memory. */
#include "codec/decode.h"
#include "codec/filter.h"
#include "gst/gstvc2formats.h"
#include "tests/bench/bench.h"
#include "tests/support/engines.h"
#ifdef HAVE_CUDA
#include "cuda/lane.h"
#endif

/* Calls rotate through these, so that none finds its input in a cache. */
#define MAX_SETS 32
#define WORKING_BYTES (300 << 20)
#define RUNS 7

static const int YUV[] = { 0, 1, 2 };

typedef struct Rig Rig;
typedef void (*Work) (Vc2Lane *lane, const Rig *rig, int set);

struct Rig
{
  Vc2Engine *engine;
  GstVideoFrame source;
  Vc2Sequence sequence;
  int n_sets;
  size_t frame_bytes;
  uint8_t *memory;
  Vc2Image from[MAX_SETS], to[MAX_SETS], turned[MAX_SETS];
  Vc2Coefficients coefficients[MAX_SETS];

  Vc2Helpers helpers;
  Work work;
  double microseconds;
};

static void
run_job (Rig *rig, Vc2JobFunc job)
{
  GError *error = NULL;

  vc2_engine_run (rig->engine, job, rig, &error);
  require (error);
}

static void
time_work (Vc2Lane *lane, void *data)
{
  Rig *rig = data;
  const int calls = lane->backend->on_device ? 64 : 1;
  double times[RUNS];

  for (int run = -1, call = 0; run < RUNS; run++) {
    const gint64 start = g_get_monotonic_time ();

    for (int n = 0; n < calls; n++)
      rig->work (lane, rig, call++ % rig->n_sets);
    lane->backend->wait (lane);
    times[MAX (run, 0)] = (double) (g_get_monotonic_time () - start) / calls;
  }
  rig->microseconds = median (times, RUNS);
}

static double
microseconds (Rig *rig, Work work, Vc2Helpers helpers)
{
  rig->work = work;
  rig->helpers = helpers;
  run_job (rig, time_work);
  return rig->microseconds;
}

static void
copy (Vc2Lane *lane, const Rig *rig, int set)
{
  VC2_STAGE (lane, copy, rig->to[set].channels[0].data, rig->frame_bytes,
      rig->from[set].channels[0].data, rig->frame_bytes, rig->frame_bytes, 1);
}

static void
forward (Vc2Lane *lane, const Rig *rig, int set)
{
  vc2_filter_analyse (lane, &rig->helpers, &rig->from[set], YUV, &rig->sequence,
      &rig->coefficients[set]);
}

static void
inverse (Vc2Lane *lane, const Rig *rig, int set)
{
  vc2_filter_synthesise (lane, &rig->helpers, &rig->sequence,
      &rig->coefficients[set], 0, YUV, &rig->to[set]);
}

static void
filter (Vc2Lane *lane, const Rig *rig, int set)
{
  vc2_filter (lane, &rig->helpers, &rig->from[set],
      rig->helpers.transposed ? &rig->turned[set] : &rig->to[set]);
}

/* Without the copy of its result to the host. */
static void
reduce (Vc2Lane *lane, const Rig *rig, int set)
{
  Vc2Reduction reduction = rig->helpers.reduction;

  reduction.pitch = rig->source.info.width;
  reduction.totals = (uint64_t *) rig->to[set].channels[0].data;
  VC2_STAGE (lane, reduce, &rig->from[set], &reduction);
}

static void
fill_sets (Vc2Lane *lane, void *data)
{
  Rig *rig = data;
  const Vc2Image source = gst_vc2_frame_to_image (&rig->source);
  Vc2Image sideways = source;
  Vc2Coefficients coefficients = { .on_device = lane->backend->on_device };

  for (int c = 0; c < source.n_channels; c++) {
    sideways.channels[c].width =
        rig->source.info.height >> source.channels[c].sub_x;
    sideways.channels[c].height =
        rig->source.info.width >> source.channels[c].sub_y;
  }
  vc2_layout_init_for_analysis (
      &coefficients.layout, &rig->sequence, GST_VC2_DEFAULT_TRANSFORM);
  rig->frame_bytes = rig->source.info.size;

  const size_t image_bytes =
      vc2_round_up (MAX (vc2_image_place (rig->from, &source, NULL),
                        vc2_image_place (rig->from, &sideways, NULL)),
          4096);
  const size_t set_bytes =
      2 * image_bytes + vc2_round_up (coefficients.layout.size, 4096);
  rig->n_sets = (int) MIN (WORKING_BYTES / rig->frame_bytes, MAX_SETS);
  rig->memory = lane->backend->alloc (lane, rig->n_sets * set_bytes);
  for (int set = 0; rig->memory && set < rig->n_sets; set++) {
    uint8_t *memory = rig->memory + set * set_bytes;

    vc2_image_place (&rig->from[set], &source, memory);
    vc2_image_place (&rig->to[set], &source, memory + image_bytes);
    vc2_image_place (&rig->turned[set], &sideways, memory + image_bytes);
    rig->from[set].on_device = rig->to[set].on_device =
        rig->turned[set].on_device = lane->backend->on_device;
    rig->coefficients[set] = coefficients;
    rig->coefficients[set].data = memory + 2 * image_bytes;
    vc2_filter (lane, &(Vc2Helpers){}, &source, &rig->from[set]);
    vc2_filter (lane, &(Vc2Helpers){}, &rig->from[set], &rig->to[set]);
    forward (lane, rig, set);
  }
}

static Rig *
rig_new (const char *backend, Video video)
{
  g_autoptr (GstSample) picture = picture_new (video, 0);
  const GstVideoInfo info = info_of (picture);
  Rig *rig = g_new0 (Rig, 1);
  GError *error = NULL;

  rig->engine = engine_new (backend, 1, &error);
  require (error);
  g_assert_true (gst_video_frame_map (
      &rig->source, &info, gst_sample_get_buffer (picture), GST_MAP_READ));
  gst_vc2_sequence_from_info (&rig->sequence, &info, NULL, FALSE);
  run_job (rig, fill_sets);
  return rig;
}

static void
free_sets (Vc2Lane *lane, void *rig)
{
  lane->backend->release (lane, ((Rig *) rig)->memory);
}

static void
rig_free (Rig *rig)
{
  run_job (rig, free_sets);
  gst_video_frame_unmap (&rig->source);
  vc2_engine_free (rig->engine);
  g_free (rig);
}

static void
row_beside (const char *name, double time, const char *limit, double limit_time,
    double target)
{
  if (target > 0)
    table_row ("%s | %.1f | %.2f x %s | %.2f x | %s", name, time,
        time / limit_time, limit, target,
        verdict (time <= target * limit_time));
  else
    table_row (
        "%s | %.1f | %.2f x %s | | ", name, time, time / limit_time, limit);
}

#define COLUMNS "Stage | us | Ratio | Target | "

#ifdef HAVE_CUDA
#define IN_FLIGHT 4

typedef struct
{
  const Rig *rig;
  const Vc2Frame *frame;
  int set;
  Vc2DeviceSlices slices;
} Resident;

static void
decode_resident (Vc2Lane *lane, void *data)
{
  Resident *job = data;
  const Vc2Picture *picture = &job->frame->pictures[0];
  const int levels = vc2_transform_levels (picture->transform);

  if (!job->slices.data)
    job->slices = vc2_cuda_upload_slices (lane, picture);
  for (int n = 0; n < 256; n++) {
    const int set = job->set + n % 2 * IN_FLIGHT;

    vc2_cuda_unpack_slices (lane, &picture->slicing, job->slices, levels,
        &job->rig->coefficients[set]);
    vc2_cuda_synthesise (
        lane, &job->rig->coefficients[set], levels, &job->rig->to[set]);
  }
}

static double
resident_microseconds (const Rig *rig, int in_flight)
{
  g_autoptr (GstSample) stream = headline_stream ();
  g_autofree guint8 *data = NULL;
  Vc2Engine *engine = engine_new ("cuda", in_flight, NULL);
  Resident jobs[IN_FLIGHT];
  Vc2Sequence sequence = {};
  GError *error = NULL;
  Vc2Frame frame;
  gint64 start = 0;
  gsize size;

  gst_buffer_extract_dup (
      gst_sample_get_buffer (stream), 0, G_MAXSSIZE, (gpointer *) &data, &size);
  vc2_frame_read (&frame, &sequence, data, size, &error);
  require (error);
  for (int j = 0; j < in_flight; j++)
    jobs[j] = (Resident){ rig, &frame, j, {} };
  for (int pass = 0; pass < 2; pass++) {
    start = g_get_monotonic_time ();
    for (int j = 0; j < in_flight; j++)
      vc2_engine_submit (engine, decode_resident, &jobs[j], false);
    while (vc2_engine_collect (engine, 0, &error))
      require (error);
  }

  const double time =
      (double) (g_get_monotonic_time () - start) / 256 / in_flight;
  vc2_engine_free (engine);
  return time;
}

static void
bench_resident (const Rig *rig)
{
  const double overlapped = resident_microseconds (rig, IN_FLIGHT);

  table_row (
      "Entropy and inverse, stream on the device, one at a time | %.1f | | | ",
      resident_microseconds (rig, 1));
  table_row ("The same, four in flight | %.1f | | 60 us | %s", overlapped,
      verdict (overlapped <= 60));
}
#endif

static void
bench_transform (const char *backend, Video video, double target)
{
  const Vc2Helpers none = {};
  const Vc2Helpers moved = {
    .n_mapped = 3, .map = { 0, 2, 1 }, .mirrored = true, .upside_down = true
  };
  g_autofree char *title = g_strdup_printf ("13/5 transform, %dx%d, %s",
      video.width, video.height, target > 0 ? "GPU" : "one CPU thread");
  Rig *rig = rig_new (backend, video);
  const double copy_time = microseconds (rig, copy, none);
  const double inverse_time = microseconds (rig, inverse, none);
  const double forward_time = microseconds (rig, forward, none);

  table_begin (title, COLUMNS);
  table_row ("Copy | %.1f | | | ", copy_time);
  row_beside ("Inverse", inverse_time, "copy", copy_time, target);
  row_beside ("Forward", forward_time, "copy", copy_time, target);
  if (target > 0 && video.width == UHD.width) {
    row_beside ("Inverse, with flip and channel map",
        microseconds (rig, inverse, moved), "inverse", inverse_time, 1.05);
    row_beside ("Forward, with flip and channel map",
        microseconds (rig, forward, moved), "forward", forward_time, 1.05);
#ifdef HAVE_CUDA
    bench_resident (rig);
#endif
  }
  rig_free (rig);
}

void
bench_stages (void)
{
  if (options.has_gpu) {
    bench_transform ("cuda", UHD, 1.5);
    bench_transform ("cuda", FULL_HD, 2.5);
  } else {
    bench_transform ("cpu", UHD, 0);
  }
}

void
bench_helpers (void)
{
  static const struct
  {
    const char *name;
    Work work;
    Vc2Helpers helpers;
    double target;
  } rows[] = {
    { "Flip, horizontal", filter, { .mirrored = true }, 1.05 },
    { "Flip, vertical", filter, { .upside_down = true }, 1.05 },
    { "Flip, 90r", filter, { .transposed = true, .mirrored = true }, 1.05 },
    { "Channel map", filter, { .n_mapped = 3, .map = { 0, 2, 1 } }, 1.05 },
    { "Blur, radius 1", filter, { .blur_radius = 1 }, 1.15 },
    { "Blur, radius 2", filter, { .blur_radius = 2 }, 2.5 },
    { "Blur, radius 15", filter, { .blur_radius = 15 }, 2.5 },
    { "Blur, radius 64", filter, { .blur_radius = 64 }, 2.5 },
    { "Sum to a row", reduce, { .reduction = { .fold = VC2_FOLD_SUM } }, 0.6 },
    { "Sum of squares to a row", reduce,
        { .reduction = { .fold = VC2_FOLD_SQUARES } }, 0.6 },
    { "Sum to a column", reduce,
        { .reduction = { .fold = VC2_FOLD_SUM, .to_column = true } }, 0.6 },
    { "Maximum to a column", reduce,
        { .reduction = { .fold = VC2_FOLD_MAX, .to_column = true } }, 0.6 },
  };
  Rig *rigs[] = { rig_new (options.has_gpu ? "cuda" : "cpu",
                      (Video){ "RGBA", UHD.width, UHD.height }),
    rig_new (options.has_gpu ? "cuda" : "cpu", UHD) };
  const double copy_time = microseconds (rigs[0], copy, (Vc2Helpers){});

  table_begin (
      options.has_gpu ? "Helpers, UHD, GPU" : "Helpers, UHD, one CPU thread",
      "Helper | RGBA, us | x copy | 16-bit planes, us | x copy | Target | ");
  table_row ("Copy | %.1f | | | | | ", copy_time);
  for (size_t r = 0; r < G_N_ELEMENTS (rows); r++) {
    const double packed = microseconds (rigs[0], rows[r].work, rows[r].helpers);
    const double planar = microseconds (rigs[1], rows[r].work, rows[r].helpers);
    g_autofree char *target = g_strdup_printf ("%.2f | %s", rows[r].target,
        verdict (MAX (packed, planar) <= rows[r].target * copy_time));

    table_row ("%s | %.1f | %.2f | %.1f | %.2f | %s", rows[r].name, packed,
        packed / copy_time, planar, planar / copy_time,
        options.has_gpu ? target : " | ");
  }
  rig_free (rigs[0]);
  rig_free (rigs[1]);
}
