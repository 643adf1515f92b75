/* The helpers, naively. This shares nothing with the plugin. */
#pragma once

#include "tests/check/feed.h"

typedef enum
{
  REDUCE_NONE,
  REDUCE_SUM,
  REDUCE_AVERAGE,
  REDUCE_MIN,
  REDUCE_MAX,
  REDUCE_SUM_OF_SQUARES,
  N_REDUCTIONS,
} Reduce;

/* Zeros do nothing. */
typedef struct
{
  int map_length;
  int map[GST_VIDEO_MAX_COMPONENTS];
  GstVideoOrientationMethod direction;
  int radius;
  Reduce reduce;
  gboolean to_column;
} Helpers;

/* Each helper is on about half of the time. */
Helpers random_helpers (GRand *rand, const GstVideoInfo *info);

void configure_helpers (GstHarness *harness, const Helpers *helpers);

/* What a direction does to a picture, in this order. */
gboolean transposes (GstVideoOrientationMethod direction);
gboolean mirrors (GstVideoOrientationMethod direction);
gboolean turns_upside_down (GstVideoOrientationMethod direction);

/* The video that @from becomes, as @format or, for NULL, as its own. */
GstVideoInfo reference_info (
    const Helpers *helpers, const GstVideoInfo *from, const char *format);

GstBuffer *reference_frame (const Helpers *helpers, const GstVideoInfo *from,
    GstBuffer *input, const GstVideoInfo *to);

/* An array with an array of numbers for each component of @output. */
GValue reference_reduction (
    const Helpers *helpers, const GstVideoInfo *info, GstBuffer *output);

/* Asserts that @actual has the reduction of @expected as a meta, or none if the
 * helpers ask for none. */
void assert_reduced (const Helpers *helpers, const GstVideoInfo *info,
    GstBuffer *actual, GstBuffer *expected);
