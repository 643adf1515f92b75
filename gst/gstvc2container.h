/* What a container's caps say of the video, beside its sequence header. */
#pragma once

#include <gst/video/video.h>

#include "codec/sequence.h"
#include "gst/gstvc2.h"

G_BEGIN_DECLS

/* Whether the frame rate and the durations that reach @sinkpad only count ticks
 * of a clock that is faster than the header's @rate. */
gboolean gst_vc2_container_counts_ticks (GstPad *sinkpad, Vc2Ratio rate);

/* Gives @info the frame rate and the pixel aspect ratio in the caps of
 * @sinkpad, where those are meant to replace the header's. */
void gst_vc2_info_follow_container (GstVideoInfo *info, GstPad *sinkpad);

/* Takes @caps and does the same. It also adds HDR metadata, for which a
 * sequence header has no room. */
GstCaps *gst_vc2_caps_follow_container (GstCaps *caps, GstPad *sinkpad);

/* Caps for @srcpad while a stream has only gaps. They say as little as they
 * can, since muxers let later caps add fields but not change them. */
GstCaps *gst_vc2_provisional_caps (GstPad *sinkpad, GstPad *srcpad);

G_END_DECLS
