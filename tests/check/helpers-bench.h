/* One frame of noise, fed again and again to an element with helpers. */
#pragma once

#include "tests/check/helpers-reference.h"

typedef struct
{
  GstHarness *harness;
  GstVideoInfo info;
  GstBuffer *input, *output;
} Bench;

Bench bench_new (const char *backend, const char *line, GstVideoInfo info);
void bench_clear (Bench *bench);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Bench, bench_clear)

void run_frame (Bench *bench);

/* Runs a frame, on which @helpers must act as the reference does. */
void assert_next_frame (Bench *bench, Helpers helpers);
