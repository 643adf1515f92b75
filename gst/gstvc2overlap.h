/* Played backwards, a demuxer sends ever earlier runs of frames, and a decoder
 * takes each GOP on its own. The first frames of an open GOP need the GOP
 * before, so they are moved to the end of that, with a copy of their key frame.
 */
#pragma once

#include "gst/gstvc2.h"

G_BEGIN_DECLS

/* It starts as zeros. Each queue has a key frame, and the frames that follow
 * it but are shown before it. */
typedef struct
{
  GQueue held;        /* of a later GOP of this run */
  GQueue of_this_run; /* of its first GOP */
  GQueue of_last_run;
} GstVc2Overlap;

/* Takes @frame, and pushes what is due. */
GstFlowReturn gst_vc2_overlap_push (
    GstVc2Overlap *overlap, GstPad *pad, GstBuffer *frame);

/* Pushes what is left. */
GstFlowReturn gst_vc2_overlap_finish (GstVc2Overlap *overlap, GstPad *pad);
void gst_vc2_overlap_clear (GstVc2Overlap *overlap);

G_END_DECLS
