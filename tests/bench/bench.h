/* What the parts of the benchmark share. */
#pragma once

#include <gst/app/app.h>
#include <gst/video/video.h>

#include "codec/engine.h"

typedef struct
{
  const char *format;
  int width, height;
} Video;

#define UHD ((Video) { "I422_10LE", 3840, 2160 })
#define FULL_HD ((Video) { "I422_10LE", 1920, 1080 })

typedef struct
{
  char **pictures;
  char *stream;
  char *dirac;
  double seconds;
  gboolean has_gpu;
} Options;

extern Options options;

#define ON_DEVICE "video/x-raw(memory:CUDAMemory)"

/* bench.c: rows of Markdown. */
void table_begin (const char *title, const char *columns);
void table_row (const char *format, ...) G_GNUC_PRINTF (1, 2);
const char *verdict (gboolean met);

/* Ends the program if @error is set. */
void require (const GError *error);

/* pictures.c: picture @index of --picture, or the built-in one. It is cropped
 * or mirrored to the size, and its range is limited. */
GstSample *picture_new (Video video, int index);
GstSample *noise_new (Video video);
GstVideoInfo info_of (GstSample *picture);
double count_samples (const GstVideoInfo *info);
guint kbit_rate (GstSample *picture, int ratio);

/* Over all planes, of tightly packed 16-bit samples. */
double psnr (GstSample *a, GstSample *b);

/* pipelines.c: @description has an appsrc before it and a sink after it. */

/* The first @count samples that come out, with @input fed over and over. */
GPtrArray *pipeline_collect (
    const char *description, GPtrArray *input, int count);
GstSample *pipeline_convert (const char *description, GstSample *input);

/* Enough copies of @sample to overflow any cache. */
GPtrArray *copies_of (GstSample *sample);

/* Frames a second through @n_streams such pipelines together. */
double pipeline_fps (const char *description, GPtrArray *input, int n_streams);

/* The same over whole plays of a stream whose frames differ in cost. */
double clip_fps (const char *description, GstSample *clip);

/* The median time for a frame from a live source, in milliseconds. */
double pipeline_latency (const char *description, GPtrArray *input);

/* Medians, for a whole pipeline with a sink named "sink" or for playbin. */
typedef struct
{
  double first_frame_ms, fps;
} Playback;

Playback pipeline_play (const char *description);

/* Calls @probe once after each of @n_points counts of frames. */
void pipeline_soak (const char *description, GPtrArray *input,
    const int *points, int n_points, void (*probe) (int frames));

double median (double *values, int count);

/* peers.c: frames a second, or 0 if the peer is missing or fails. */
double ffmpeg_decode_fps (const char *path, int threads);
double ffmpeg_filter_fps (const char *filter, GstSample *picture);
double vc2hqdecode_fps (const char *path, int threads);
double schroedinger_fps (const char *path, int threads);

/* These also return the stream in @coded, unless that is NULL. */
double ffmpeg_encode_fps (GstSample *picture, const char *settings, int ratio,
    int threads, GstSample **coded);
double vc2hqencode_fps (GstSample *picture, const char *settings, int ratio,
    int threads, GstSample **coded);

/* foreign.c: @picture is 4:2:2 at 10 bits. */
typedef enum
{
  LOW_DELAY,
  FRAGMENTS,
  ASYMMETRIC,
} ForeignKind;

GstSample *foreign_stream (GstSample *picture, ForeignKind kind, int wavelet);

/* files.c */
GstSample *stream_from_file (const char *path);
int count_pictures (GstSample *stream);

/* Writes @count copies of a sample. Frames get rising picture numbers. The file
 * lasts until the next call with the same @name. */
const char *scratch_file (const char *name, GstSample *sample, int count);
void remove_scratch_files (void);

/* The sections. */
void bench_stages (void);
void bench_helpers (void);
void bench_interfaces (void);
void bench_wavelets (void);
void bench_width (void);
void bench_cpu (void);
void bench_quality (void);
void bench_memory (void);
void bench_dirac (void);

/* interfaces.c: --stream, or else our own UHD frame at 4:1. */
GstSample *headline_stream (void);
GstSample *encode (GstSample *picture, int ratio, const char *settings);
