/* Running elements on a back end, and making and comparing video frames.
 *
 * Everything made here shares one CUDA context, since a new one is slow. */
#pragma once

#include <gst/check/check.h>
#include <gst/video/video.h>

/* Only a hung test waits this long, even under a sanitizer. */
#define PATIENCE (60 * GST_SECOND)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstHarness, gst_harness_teardown)

/* A playing harness around a launch line with one sink and one source pad. Its
 * element is a bin, with a bus. */
GstHarness *harness_new (const char *backend, const char *format, ...)
    G_GNUC_PRINTF (2, 3);

/* Its source is not live and says that it can seek, so frames stay in flight.
 */
void harness_feed_as_file (GstHarness *harness);

/* A stopped pipeline. Elements that it plugs later get @backend too. */
GstElement *pipeline_new (const char *backend, const char *format, ...)
    G_GNUC_PRINTF (2, 3);

/* Waits for a message of @type. An error that was not asked for fails. */
void pipeline_await (GstElement *pipeline, GstMessageType type);
void pipeline_free (GstElement *pipeline);

/* Plays @pipeline to its end, and frees it. */
void pipeline_run (GstElement *pipeline);

/* The element called @name, which @bin keeps alive. */
GstElement *child_named (GstElement *bin, const char *name);

/* The text of the next error or warning that has been posted, or NULL. Earlier
 * messages are dropped. */
char *pop_message_text (GstElement *bin, GstMessageType type);
void assert_posted (GstElement *bin, GstMessageType type, const char *words);

/* The video that @harness puts out. */
GstVideoInfo harness_output_info (GstHarness *harness);

/* Each sample is random within its depth, and often at either extreme. Rows are
 * @padding bytes longer than usual, which a video meta tells. */
GstBuffer *random_video_buffer (
    GRand *rand, const GstVideoInfo *info, int padding);

guint frame_sample (const GstVideoFrame *frame, int component, int x, int y);
void frame_set_sample (
    GstVideoFrame *frame, int component, int x, int y, guint value);

/* Compares samples, whatever the strides and the memory. */
void assert_frames_equal (
    const GstVideoInfo *info, GstBuffer *actual, GstBuffer *expected);
