#include "codec/error.h"

GQuark
vc2_error_quark (void)
{
  return g_quark_from_static_string ("vc2-error");
}

bool
vc2_fail (GError **error, Vc2Error code, const char *format, ...)
{
  if (error && !*error) {
    va_list arguments;

    va_start (arguments, format);
    *error = g_error_new_valist (VC2_ERROR, code, format, arguments);
    va_end (arguments);
  }
  return false;
}
