#include "gst/gstvc2features.h"

#include "gst/gstvc2formats.h"
#include "gst/gstvc2gpu.h"

static gboolean
is_on_device (const GstCapsFeatures *features)
{
  return !gst_caps_features_is_any (features) &&
      gst_caps_features_contains (features, GST_VC2_GPU_FEATURE);
}

gboolean
gst_vc2_caps_are_on_device (const GstCaps *caps)
{
  return is_on_device (gst_caps_get_features (caps, 0));
}

static GstCaps *
copy_to_memory (const GstCaps *caps, const gchar *feature)
{
  GstCaps *copy = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++)
    copy = gst_caps_merge_structure_full (copy,
        gst_structure_copy (gst_caps_get_structure (caps, i)),
        gst_caps_features_from_string (feature));
  return copy;
}

GstCaps *
gst_vc2_caps_in_each_memory (GstCaps *caps, gboolean gpu)
{
  GstCaps *both = copy_to_memory (caps, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY);
  g_autoptr (GstCaps) possible = gst_vc2_gpu_caps ();

  if (gpu && !gst_caps_is_empty (possible)) {
    g_autoptr (GstCaps) on_device = copy_to_memory (caps, GST_VC2_GPU_FEATURE);

    gst_caps_append (possible,
        gst_caps_from_string (
            GST_VC2_COEFFICIENTS "(" GST_VC2_GPU_FEATURE ")"));
    both = gst_caps_merge (
        gst_caps_intersect_full (on_device, possible, GST_CAPS_INTERSECT_FIRST),
        both);
  }
  gst_caps_unref (caps);
  return both;
}

void
gst_vc2_add_pad_template (
    GstElementClass *klass, GstPadDirection direction, const gchar *caps)
{
  g_autoptr (GstCaps) all =
      gst_vc2_caps_in_each_memory (gst_caps_from_string (caps), TRUE);

  GST_MINI_OBJECT_FLAG_SET (all, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template (klass,
      gst_pad_template_new (direction == GST_PAD_SRC ? "src" : "sink",
          direction, GST_PAD_ALWAYS, all));
}

static gboolean
keep_memory (
    GstCapsFeatures *features, GstStructure *structure, gpointer on_device)
{
  return is_on_device (features) == GPOINTER_TO_INT (on_device);
}

static GstCaps *
only_in_memory (GstCaps *caps, gboolean on_device)
{
  GstCaps *kept = gst_caps_copy (caps);

  gst_caps_filter_and_map_in_place (
      kept, keep_memory, GINT_TO_POINTER (on_device));
  return kept;
}

GstCaps *
gst_vc2_caps_choose_memory (GstCaps *caps, GstPad *srcpad)
{
  g_autoptr (GstCaps) offered = caps;
  g_autoptr (GstCaps) accepted = gst_pad_peer_query_caps (srcpad, NULL);
  g_autoptr (GstCaps) named = only_in_memory (accepted, TRUE);
  g_autoptr (GstCaps) system = only_in_memory (offered, FALSE);
  const gboolean on_device = gst_caps_is_empty (system) ||
      (!gst_caps_is_any (accepted) && gst_caps_can_intersect (named, offered));

  return only_in_memory (offered, on_device);
}
