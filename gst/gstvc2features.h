/* The caps features that say whether buffers are in device or system memory. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

gboolean gst_vc2_caps_are_on_device (const GstCaps *caps);

/* Takes @caps, and returns them in system memory and, with @gpu, ahead of that
 * in device memory as far as it can hold them. */
GstCaps *gst_vc2_caps_in_each_memory (GstCaps *caps, gboolean gpu);

/* Adds a pad template for @caps in each memory. */
void gst_vc2_add_pad_template (
    GstElementClass *klass, GstPadDirection direction, const gchar *caps);

/* Takes @caps, which @srcpad could put out, and leaves those of one memory. It
 * is device memory only if downstream asks for that by name: a sink that takes
 * anything would read padded rows as samples. */
GstCaps *gst_vc2_caps_choose_memory (GstCaps *caps, GstPad *srcpad);

G_END_DECLS
