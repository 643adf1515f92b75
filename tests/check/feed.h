/* Feeds video to an element under test, which its launch line calls "it". */
#pragma once

#include "tests/check/harness.h"

#define FEED_FPS 25
#define CUDA_VIDEO "video/x-raw(memory:CUDAMemory)"

/* The formats of system memory that an element takes. */
GStrv formats_taken_by (const char *element);

/* Video with the caps fields given, at FEED_FPS unless they say otherwise. */
GstVideoInfo video_of (
    const char *format, int width, int height, const char *fields);

/* The same at a random size up to the one given, and mostly much smaller. */
GstVideoInfo video_up_to (
    GRand *rand, const char *format, int width, int height, const char *fields);

#define PROGRESSIVE "interlace-mode=progressive"
#define TOP_FIRST "interlace-mode=interleaved, field-order=top-field-first"
#define BOTTOM_FIRST \
  "interlace-mode=interleaved, field-order=bottom-field-first"

/* One of those three. */
const char *random_scan (GRand *rand);

/* Noise with random row padding. */
GstBuffer *noise_frame (GRand *rand, const GstVideoInfo *info);

/* Grey with noise that fades out towards the left, as specks do towards the
 * top: blocks of every density. */
GstBuffer *fading_frame (GRand *rand, const GstVideoInfo *info);

/* Even squares of a chessboard of single samples are @even, and others @odd.
 * Both are clipped to the depth. */
GstBuffer *chessboard_frame (const GstVideoInfo *info, guint even, guint odd);

/* What the codec does to alpha. */
void make_opaque (const GstVideoInfo *info, GstBuffer *buffer);

/* Sets properties, as "name=value name=value". */
void configure (GstHarness *harness, const char *format, ...)
    G_GNUC_PRINTF (2, 3);

/* Pushes a stamped copy of @frame, after caps if @info is new. */
GstFlowReturn feed (
    GstHarness *harness, const GstVideoInfo *info, GstBuffer *frame);

/* Feeds a frame, and returns what must come out at once. */
GstBuffer *pass_through (
    GstHarness *harness, const GstVideoInfo *info, GstBuffer *frame);

/* Asserts that the output caps have these fields. */
void assert_output_has (GstHarness *harness, const char *fields);

/* The same for the input of "it", once @pipeline has prerolled. Frees that. */
void assert_settles_on_input (GstElement *pipeline, const char *fields);
