/* Keeps the times of a demuxer's buffers until their frames are found. */
#pragma once

#include "gst/gstvc2timeline.h"

G_BEGIN_DECLS

/* It starts as zeros. */
typedef struct
{
  GQueue queue;
  gboolean from_ogg;
} GstVc2Stamps;

void gst_vc2_stamps_read_caps (GstVc2Stamps *stamps, GstEvent *event);

/* @buffer starts at @offset, and no frame to come starts before @oldest. */
void gst_vc2_stamps_add (
    GstVc2Stamps *stamps, GstBuffer *buffer, guint64 offset, guint64 oldest);

/* A buffer's times belong to the first picture that starts in it. */
GstVc2Times gst_vc2_stamps_take (GstVc2Stamps *stamps, guint64 picture_offset);

void gst_vc2_stamps_clear (GstVc2Stamps *stamps);

G_END_DECLS
