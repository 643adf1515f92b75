/* Puts the decoded frames of a long GOP in the order of their picture numbers.
 * Fields are reordered one by one, so those of a frame may come far apart. */
#pragma once

#include "gst/gstvc2memory.h"

G_BEGIN_DECLS

/* The most pictures that wait for an earlier one (Dirac, annex D). */
#define GST_VC2_MAX_REORDERED 11

typedef struct
{
  GstVideoCodecFrame *frame; /* with no output if it was too late */
  guint32 number;
  gint n_pictures;
} GstVc2Decoded;

/* It starts as zeros. */
typedef struct
{
  GstVc2Decoded waiting[GST_VC2_MAX_REORDERED + 1]; /* earliest first */
  guint count;
  gboolean started;
  guint32 next_number;
} GstVc2Reorder;

/* Call gst_vc2_reorder_pop () until it gives 0 after each. */
void gst_vc2_reorder_push (GstVc2Reorder *reorder, GstVc2Decoded decoded);

/* Takes out the next frame if its turn has come, or with @all in any case.
 * Returns how many of @parts it has: two if its fields came apart. */
guint gst_vc2_reorder_pop (GstVc2Reorder *reorder, const Vc2Sequence *sequence,
    gboolean all, GstVc2Decoded *parts);

/* Whether a picture with @number cannot belong with those so far. */
gboolean gst_vc2_reorder_restarts (
    const GstVc2Reorder *reorder, guint32 number);

/* Copies the field of @parts[1] into the frame of @parts[0]. */
gboolean gst_vc2_reorder_weave (const GstVc2Decoded *parts,
    const Vc2Sequence *sequence, const GstVideoInfo *info,
    const GstVc2Device *device, GError **error);

G_END_DECLS
