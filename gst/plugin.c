#include "gst/gstvc2.h"

static gboolean
plugin_init (GstPlugin *plugin)
{
  GST_DEBUG_CATEGORY_INIT (gst_vc2_debug, "vc2", 0, "Dirac/VC-2 elements");

  return GST_ELEMENT_REGISTER (vc2parse, plugin) &&
      GST_ELEMENT_REGISTER (vc2entropydec, plugin) &&
      GST_ELEMENT_REGISTER (vc2wavelet, plugin) &&
      GST_ELEMENT_REGISTER (vc2entropyenc, plugin) &&
      GST_ELEMENT_REGISTER (vc2dec, plugin) &&
      GST_ELEMENT_REGISTER (vc2enc, plugin) &&
      GST_ELEMENT_REGISTER (vc2filter, plugin) &&
      GST_TYPE_FIND_REGISTER (vc2, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, vc2,
    "Dirac/VC-2 video on the GPU or the CPU", plugin_init, PACKAGE_VERSION,
    "LGPL", PACKAGE_NAME, PACKAGE_NAME)
