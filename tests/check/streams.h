/* Feeding the stream writer's streams to elements, and checking the result. */
#pragma once

#include "tests/check/harness.h"
#include "tests/support/random-streams.h"

#define FRAME_DURATION (40 * GST_MSECOND)
#define AT(frame) ((frame) * FRAME_DURATION)

/* For a decoder with no parser, which goes by the stream and not by these. */
#define PARSED_CAPS \
  "video/x-dirac, parsed=true, profile=vc2-high-quality, width=48, height=32"

/* The two ways to decode. Properties that follow go to the inverse transform.
 */
#define N_DECODERS 2
extern const char *const decoders[N_DECODERS];

/* High Quality, 8-bit 4:2:0, at FRAME_DURATION. */
StreamFormat small_format (void);

/* One sequence, with one header. */
Stream *random_stream (StreamFormat format, int n_frames);

GstBuffer *stream_buffer (const Stream *stream, gsize start, gsize end);

/* A harness for vc2parse and what follows it, such as one of the decoders. */
GstHarness *parsing_harness_new (
    const char *backend, const char *elements, const char *properties);

/* The same, fed as from a file, so that frames stay in flight. */
GstHarness *file_harness_new (const char *backend, const char *decoder);

/* Pushes one frame, which may be refused. */
GstFlowReturn offer_frame (
    GstHarness *harness, const Stream *stream, int number);

/* A buffer for each frame from @first up to @end. */
void push_frames (
    GstHarness *harness, const Stream *stream, int first, int end);

/* The bytes from @start on, @chunk at a time, and then EOS. */
void push_chunks (
    GstHarness *harness, const Stream *stream, gsize start, gsize chunk);
void push_stream_and_eos (GstHarness *harness, const Stream *stream);

/* In a wider format than the stream's, the new low bits must be zero and chroma
 * must be repeated. */
void assert_decoded (
    const GstVideoInfo *info, GstBuffer *buffer, const StreamFrame *expected);
void assert_sample_decoded (GstSample *sample, const StreamFrame *expected);

/* Those frames, and no more, are waiting in @harness. */
void assert_pulls_frames (
    GstHarness *harness, const Stream *stream, int first, int end);

/* Why a test that needs the element cannot run, or NULL. */
const char *element_obstacle (const char *name);
