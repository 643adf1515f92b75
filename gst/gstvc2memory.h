/* Allocates and maps video, in device or system memory. */
#pragma once

#include "gst/gstvc2device.h"
#include "gst/gstvc2formats.h"

G_BEGIN_DECLS

/* Leaves a configured pool in an allocation query, with @extra more buffers. */
gboolean gst_vc2_decide_allocation (
    GstVc2Device *device, GstQuery *query, guint extra);
gboolean gst_vc2_propose_allocation (
    GstVc2Device *device, GstQuery *query, guint extra, gboolean any_strides);

typedef struct
{
  GstVideoFrame frame;
  Vc2Image image;
} GstVc2MappedFrame;

/* Maps @buffer where the device can use it, if it is large enough. */
gboolean gst_vc2_frame_map (GstVc2MappedFrame *mapped,
    const GstVc2Device *device, const GstVideoInfo *info, GstBuffer *buffer,
    GstMapFlags access, GError **error);

/* Does nothing to a zeroed frame. */
void gst_vc2_frame_unmap (GstVc2MappedFrame *mapped);

/* Buffers of plain bytes, from a pool that grows when it must. */
typedef struct
{
  GstBufferPool *pool;
  gsize size;
  gboolean on_device;
} GstVc2BytePool;

/* With no @device, the memory is ordinary. */
GstBuffer *gst_vc2_byte_pool_acquire (GstVc2BytePool *pool,
    const GstVc2Device *device, gsize size, gboolean on_device, GError **error);
void gst_vc2_byte_pool_clear (GstVc2BytePool *pool);

G_END_DECLS
