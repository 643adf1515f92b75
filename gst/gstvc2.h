/* What every part of the plugin shares. */
#pragma once

#include <gst/gst.h>

#include "codec/error.h"
#include "codec/layout.h"

G_BEGIN_DECLS

GST_DEBUG_CATEGORY_EXTERN (gst_vc2_debug);
#define GST_CAT_DEFAULT gst_vc2_debug

#define GST_VC2_AUTHOR "The gst-vc2 maintainers"

#define GST_VC2_PARAM_READY \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY)
#define GST_VC2_PARAM_PLAYING \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)

GST_ELEMENT_REGISTER_DECLARE (vc2parse);
GST_ELEMENT_REGISTER_DECLARE (vc2entropydec);
GST_ELEMENT_REGISTER_DECLARE (vc2wavelet);
GST_ELEMENT_REGISTER_DECLARE (vc2entropyenc);
GST_ELEMENT_REGISTER_DECLARE (vc2dec);
GST_ELEMENT_REGISTER_DECLARE (vc2enc);
GST_ELEMENT_REGISTER_DECLARE (vc2filter);
GST_TYPE_FIND_REGISTER_DECLARE (vc2);

/* These post @error on the bus, and free it. */
GstFlowReturn gst_vc2_post_error (gpointer element, GError *error);
void gst_vc2_post_warning (gpointer element, GError *error);

/* Whether upstream may send more after @flow, with no flush. */
gboolean gst_vc2_stream_goes_on (GstFlowReturn flow);

/* Whether the frames after @event, if any, do not follow on from those before.
 */
gboolean gst_vc2_event_ends_run (const GstEvent *event);

/* In reverse play, whether @frame does not follow on from the one at
 * *@last_pts, which it then replaces. */
gboolean gst_vc2_frame_starts_run (GstBuffer *frame, GstClockTime *last_pts);

/* Whether the source that feeds @sinkpad is live. */
gboolean gst_vc2_upstream_is_live (GstPad *sinkpad);

gboolean gst_vc2_upstream_can_seek (GstPad *sinkpad, GstFormat format);

/* Brings controlled properties to the time of a buffer. */
void gst_vc2_sync_values (
    gpointer element, const GstSegment *segment, GstClockTime pts);

#define GST_VC2_DEFAULT_TRANSFORM \
  ((Vc2Transform) { VC2_WAVELET_DD13_7, VC2_WAVELET_DD13_7, 4, 0 })

/* Properties that several elements have. */
GParamSpec *gst_vc2_wavelet_spec (void);
GParamSpec *gst_vc2_depth_spec (void);
GParamSpec *gst_vc2_discard_levels_spec (void);

/* For the wavelet and the depth, which differ in the type of @value. */
void gst_vc2_transform_set_property (
    Vc2Transform *transform, const GValue *value);
void gst_vc2_transform_get_property (
    const Vc2Transform *transform, GValue *value);

/* Registers an enum type on first use. @type is where it is kept. */
GType gst_vc2_enum_type (
    gsize *type, const gchar *name, const GEnumValue *values);

/* Pushes the events that have waited in *@events, and empties that. */
void gst_vc2_push_events (GstPad *srcpad, GList **events);

G_END_DECLS
