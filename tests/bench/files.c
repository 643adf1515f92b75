/* Streams in files, for filesrc and for the peers. */
#include <glib/gstdio.h>

#include "codec/units.h"
#include "tests/bench/bench.h"

static char *directory;

GstSample *
stream_from_file (const char *path)
{
  g_autoptr (GstCaps) caps = gst_caps_new_empty_simple ("video/x-dirac");
  GError *error = NULL;
  char *data;
  gsize size;

  g_file_get_contents (path, &data, &size, &error);
  require (error);

  g_autoptr (GstBuffer) buffer = gst_buffer_new_wrapped (data, size);
  return gst_sample_new (buffer, caps, NULL, NULL);
}

int
count_pictures (GstSample *stream)
{
  guint8 header[VC2_UNIT_HEADER_BYTES];
  int count = 0;
  Vc2Unit unit;

  for (gsize at = 0; vc2_unit_read (&unit, header,
                         gst_buffer_extract (gst_sample_get_buffer (stream), at,
                             header, sizeof header)) &&
      unit.size;
      at += unit.size)
    count += unit.kind == VC2_UNIT_CORE_PICTURE;
  return count;
}

/* FFmpeg drops a picture whose number does not rise. */
static void
add_to_picture_numbers (guint8 *data, gsize size, guint32 step)
{
  Vc2Unit unit;

  for (gsize at = 0;
      at < size && vc2_unit_read (&unit, data + at, size - at) && unit.size;
      at += unit.size) {
    guint8 *number = data + at + VC2_UNIT_HEADER_BYTES;

    if (unit.kind == VC2_UNIT_PICTURE)
      GST_WRITE_UINT32_BE (number, GST_READ_UINT32_BE (number) + step);
  }
}

const char *
scratch_file (const char *name, GstSample *sample, int count)
{
  g_autofree guint8 *data = NULL;
  GError *error = NULL;
  gsize size;

  if (!directory)
    directory = g_dir_make_tmp ("vc2-bench-XXXXXX", &error);
  require (error);

  g_autofree char *path = g_build_filename (directory, name, NULL);
  FILE *file = g_fopen (path, "wb");
  g_assert_nonnull (file);
  for (int n = 0; n < count; n++) {
    if (!data)
      gst_buffer_extract_dup (gst_sample_get_buffer (sample), 0, G_MAXSSIZE,
          (gpointer *) &data, &size);
    g_assert_cmpuint (fwrite (data, 1, size, file), ==, size);
    add_to_picture_numbers (data, size, 1);
  }
  g_assert_cmpint (fclose (file), ==, 0);
  return g_intern_string (path);
}

void
remove_scratch_files (void)
{
  g_autoptr (GDir) files = directory ? g_dir_open (directory, 0, NULL) : NULL;

  for (const char *name; files && (name = g_dir_read_name (files));) {
    g_autofree char *path = g_build_filename (directory, name, NULL);
    g_remove (path);
  }
  if (directory)
    g_rmdir (directory);
}
