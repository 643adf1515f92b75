/* The headline stream through each interface that users call, and the memory
 * that it takes. */
#include <math.h>
#include <unistd.h>

#include "tests/bench/bench.h"
#ifdef HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

#define FILE_FRAMES 200
#define SETTLED_FRAMES 100

GstSample *
encode (GstSample *picture, int ratio, const char *settings)
{
  g_autofree char *description = g_strdup_printf (
      "vc2enc bitrate=%u %s", kbit_rate (picture, ratio), settings);

  return pipeline_convert (description, picture);
}

GstSample *
headline_stream (void)
{
  if (options.stream)
    return stream_from_file (options.stream);

  g_autoptr (GstSample) picture = picture_new (UHD, 0);
  return encode (picture, 4, "");
}

static void
rate_row (const char *name, double fps, double target)
{
  if (options.has_gpu && target > 0)
    table_row ("%s | %.0f fps | %.0f fps | %s", name, fps, target,
        verdict (fps >= target));
  else
    table_row ("%s | %.0f fps | | ", name, fps);
}

static Playback
play (const char *format, const char *path, const char *argument)
{
  g_autofree char *description = g_strdup_printf (format, path, argument);

  return pipeline_play (description);
}

static void
bench_files (GstSample *stream, const char *memory)
{
  const char *path = scratch_file ("headline.vc2", stream, FILE_FRAMES);
  g_autofree char *frame_size = g_strdup_printf (
      "%zu", gst_buffer_get_size (gst_sample_get_buffer (stream)));
  const Playback limit =
      play ("filesrc location=%s blocksize=%s ! fakesink name=sink", path,
          frame_size);
  const Playback file =
      play ("filesrc location=%s ! vc2parse ! vc2dec ! %s ! fakesink name=sink",
          path, memory);

  rate_row ("`filesrc ! fakesink`, a frame a block", limit.fps, 0);
  rate_row ("`filesrc ! vc2parse ! vc2dec`", file.fps, 0.85 * limit.fps);
  rate_row ("`playbin`, to system memory",
      play ("playbin uri=file://%s video-sink=\"identity ! %s\"", path,
          "fakesink name=sink")
          .fps,
      0);
  table_row ("First frame from a file, context in place | %.1f ms | | ",
      file.first_frame_ms);
}

static void
bench_encoders (GPtrArray *resident, GPtrArray *on_host)
{
  rate_row ("`vc2enc`", pipeline_fps ("vc2enc", resident, 1), 2000);
  rate_row ("`vc2enc wavelet=fidelity`",
      pipeline_fps ("vc2enc wavelet=fidelity", resident, 1), 0);
  rate_row ("`vc2wavelet ! vc2entropyenc`",
      pipeline_fps ("vc2wavelet ! vc2entropyenc", resident, 1), 0);
  if (options.has_gpu)
    rate_row (
        "`vc2enc`, from system memory", pipeline_fps ("vc2enc", on_host, 1), 0);
  table_row (
      "`vc2enc`, live | %.2f ms | | ", pipeline_latency ("vc2enc", resident));
}

static void
bench_filters (GPtrArray *resident, const char *memory)
{
  static const char *const filters[] = { "vc2filter video-direction=90r",
    "vc2filter blur-radius=4", "vc2filter reduce=sum",
    "vc2filter reduce=sum post-messages=false", "vc2wavelet ! vc2wavelet" };

  for (size_t f = 0; f < G_N_ELEMENTS (filters); f++) {
    g_autofree char *name = g_strdup_printf ("`%s`", filters[f]);
    g_autofree char *line = g_strdup_printf ("%s ! %s", filters[f], memory);

    rate_row (name, pipeline_fps (line, resident, 1), 0);
  }
}

static void
bench_raw_input (const char *memory)
{
  g_autoptr (GstSample) picture = picture_new (UHD, 0);
  g_autoptr (GPtrArray) on_host = copies_of (picture);
  g_autofree char *upload = g_strdup_printf ("vc2filter ! %s", memory);
  g_autoptr (GPtrArray) resident = pipeline_collect (upload, on_host, 8);

  bench_encoders (resident, on_host);
  bench_filters (resident, memory);
  if (options.has_gpu) {
    rate_row ("`vc2filter video-direction=90r`, in system memory",
        pipeline_fps ("vc2filter video-direction=90r", on_host, 1), 0);
    rate_row ("The same with `backend=cpu`",
        pipeline_fps ("vc2filter video-direction=90r backend=cpu", on_host, 1),
        0);
  }
}

void
bench_interfaces (void)
{
  const char *memory = options.has_gpu ? ON_DEVICE : "video/x-raw";
  g_autofree char *decoder = g_strdup_printf ("vc2parse ! vc2dec ! %s", memory);
  g_autofree char *staged =
      g_strdup_printf ("vc2parse ! vc2entropydec ! vc2wavelet ! %s", memory);
  g_autoptr (GstSample) stream = headline_stream ();
  g_autoptr (GPtrArray) input = copies_of (stream);
  const double fps = pipeline_fps (decoder, input, 1);
  const double latency = pipeline_latency (decoder, input);

  table_begin (options.has_gpu ? "Pipelines, UHD, GPU" : "Pipelines, UHD, CPU",
      "Pipeline | Measured | Target | ");
  rate_row ("`appsrc ! vc2parse ! vc2dec`", fps, 3500);
  rate_row ("`vc2entropydec ! vc2wavelet` in its place",
      pipeline_fps (staged, input, 1), 0.8 * fps);
  if (options.has_gpu)
    rate_row ("`vc2dec`, to system memory",
        pipeline_fps ("vc2parse ! vc2dec", input, 1), 1000);
  table_row ("`vc2dec`, live | %.2f ms | %s | %s", latency,
      options.has_gpu ? "1.2 ms" : "",
      options.has_gpu ? verdict (latency <= 1.2) : "");
  bench_files (stream, memory);
  bench_raw_input (memory);
}

static double
resident_mib (void)
{
  g_autofree char *pages = NULL;

  g_assert_true (g_file_get_contents ("/proc/self/statm", &pages, NULL, NULL));
  return g_ascii_strtod (strchr (pages, ' '), NULL) *
      (double) sysconf (_SC_PAGESIZE) / (1 << 20);
}

static double
device_mib (void)
{
  size_t free = 0;
  size_t total = 0;

#ifdef HAVE_CUDA
  g_assert_cmpint (cudaMemGetInfo (&free, &total), ==, cudaSuccess);
#endif
  return (double) (total - free) / (1 << 20);
}

static double baseline_mib;
static const char *soaked_elements;

/* The target of a later row is the row before, and 1 MiB for the rounding. */
static void
memory_row (const char *name, int frames, double mib, double limit)
{
  static double before;
  const double used = round (mib - baseline_mib);
  const double target =
      frames == SETTLED_FRAMES ? limit : MIN (before + 1, limit);

  table_row ("%s | %d | %.0f | %.0f | %s", name, frames, used, target,
      verdict (used <= target));
  before = used;
}

static void
cpu_memory_row (int frames)
{
  memory_row (
      "CPU, `vc2dec` on two threads: RSS", frames, resident_mib (), 400);
}

static void
gpu_memory_row (int frames)
{
  g_autofree char *name =
      g_strdup_printf ("GPU, `%s`: device memory", soaked_elements);

  memory_row (name, frames, device_mib (), 1536);
}

static void
soak_on_gpu (const char *format, const char *elements, GPtrArray *input)
{
  g_autofree char *description = g_strdup_printf (format, elements);

  soaked_elements = elements;
  baseline_mib = device_mib ();
  pipeline_soak (
      description, input, (int[]){ SETTLED_FRAMES, 10000 }, 2, gpu_memory_row);
}

void
bench_memory (void)
{
  g_autoptr (GstSample) stream = headline_stream ();
  g_autoptr (GPtrArray) input = copies_of (stream);

  table_begin ("Memory that UHD adds", "Memory | Frames | MiB | Target | ");
  baseline_mib = resident_mib ();
  pipeline_soak ("vc2parse ! vc2dec backend=cpu n-threads=2", input,
      (int[]){ SETTLED_FRAMES, 300 }, 2, cpu_memory_row);
  if (options.has_gpu) {
    /* This makes the context, which is not counted. */
    gst_sample_unref (pipeline_convert ("vc2parse ! vc2dec", stream));

    g_autoptr (GstSample) picture = picture_new (UHD, 0);
    g_autoptr (GPtrArray) on_host = copies_of (picture);
    g_autoptr (GPtrArray) resident =
        pipeline_collect ("vc2filter ! " ON_DEVICE, on_host, 8);

    soak_on_gpu ("vc2parse ! %s ! " ON_DEVICE, "vc2dec", input);
    soak_on_gpu (
        "vc2parse ! %s ! " ON_DEVICE, "vc2entropydec ! vc2wavelet", input);
    soak_on_gpu ("%s", "vc2enc", resident);
    soak_on_gpu ("%s", "vc2wavelet ! vc2entropyenc", resident);
  }
}
