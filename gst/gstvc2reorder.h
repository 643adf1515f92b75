/* Puts out decoded frames; those of a long GOP in the order of their picture
 * numbers. Fields are reordered one by one, so two may come far apart. */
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
  gboolean intra;
} GstVc2Decoded;

typedef struct
{
  /* The decoder, and what its output is set up for. */
  GstVideoDecoder *decoder;
  const GstVc2Device *device;
  const Vc2Sequence *sequence;
  const GstVideoInfo *info;
  gboolean live;

  /* These start as zeros. */
  GstVc2Decoded waiting[GST_VC2_MAX_REORDERED + 1]; /* earliest first */
  guint count;
  gboolean started;
  guint32 next_number;
  guint depth;      /* the most frames that have waited for one that came */
  gboolean hurries; /* so no more than that may wait */
} GstVc2Reorder;

/* How many frames may have to wait in this sequence. */
gint gst_vc2_reorder_capacity (const GstVc2Reorder *reorder);

/* Puts out the frames whose turn has come, for as long as @flow is good, and
 * after that releases them. Returns the new flow. */
GstFlowReturn gst_vc2_reorder_push (
    GstVc2Reorder *reorder, GstVc2Decoded decoded, GstFlowReturn flow);

/* Input has been lost. If it is live, a full wait for a picture that never
 * comes would make the frames after it late. */
void gst_vc2_reorder_note_loss (GstVc2Reorder *reorder);

/* Puts out all that wait, likewise. The numbers may then start afresh. */
GstFlowReturn gst_vc2_reorder_drain (
    GstVc2Reorder *reorder, GstFlowReturn flow);

G_END_DECLS
