/* What upstream's caps say of the video, beside its sequence header. */
#pragma once

#include <gst/video/video.h>

#include "codec/sequence.h"
#include "gst/gstvc2.h"

G_BEGIN_DECLS

/* Whether the frame rate and the durations that reach @sinkpad only count ticks
 * of a clock that is faster than the header's @rate. */
gboolean gst_vc2_container_counts_ticks (GstPad *sinkpad, Vc2Ratio rate);

/* Gives @sequence the frame rate, pixel aspect ratio and field order of the
 * demuxer at @sinkpad, where those contradict the stream's @first header. If
 * @first is all zeros, any that the demuxer knows do. */
void gst_vc2_sequence_follow_container (
    Vc2Sequence *sequence, const Vc2Sequence *first, GstPad *sinkpad);

/* Gives @info the frame rate, pixel aspect ratio and stereo layout that the
 * parser or the encoder at @sinkpad has settled on. */
void gst_vc2_info_follow_upstream (GstVideoInfo *info, GstPad *sinkpad);

/* Takes @caps, and adds what the caps of @sinkpad have. A sequence header has
 * no room for HDR metadata or a stereo layout, but a container has. */
GstCaps *gst_vc2_caps_add_metadata (GstCaps *caps, GstPad *sinkpad);

/* Caps for @srcpad while a stream has only gaps. They guess no more than a pad
 * demands, since muxers let later caps add fields but not change them. They are
 * empty if downstream takes none. */
GstCaps *gst_vc2_provisional_caps (GstPad *sinkpad, GstPad *srcpad);

G_END_DECLS
