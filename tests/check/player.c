#include "tests/check/player.h"

static void
await_pause (Player *player)
{
  if (gst_element_get_state (player->pipeline, NULL, NULL, PATIENCE) !=
      GST_STATE_CHANGE_SUCCESS)
    fail ("%s has no first frame: %s", GST_OBJECT_NAME (player->pipeline),
        pop_message_text (player->pipeline, GST_MESSAGE_ERROR));
}

/* playbin3 starts its source before its decodebin3. On a busy machine the first
 * frame can win that race, and is then refused as if by a flush. The fault is
 * GStreamer's: WebM and JPEG files stall in the same way without this plugin.
 */
static void
start_decodebin3 (GstElement *pipeline)
{
  g_auto (GValue) found = G_VALUE_INIT;

  gst_element_set_state (pipeline, GST_STATE_READY);

  g_autoptr (GstIterator) decodebins =
      gst_bin_iterate_all_by_element_factory_name (
          GST_BIN (pipeline), "decodebin3");
  if (gst_iterator_next (decodebins, &found) == GST_ITERATOR_OK)
    gst_element_set_state (g_value_get_object (&found), GST_STATE_PAUSED);
}

Player *
player_new (const char *backend, const char *elements, const char *path)
{
  Player *player = g_new0 (Player, 1);
  GstElement *sink;

  if (g_str_has_prefix (elements, "playbin")) {
    g_autofree char *uri = gst_filename_to_uri (path, NULL);

    player->pipeline = pipeline_new (
        backend, "%s uri=\"%s\" flags=video+native-video", elements, uri);
    sink = gst_element_factory_make ("appsink", NULL);
    g_object_set (player->pipeline, "video-sink", sink, NULL);
  } else {
    player->pipeline = pipeline_new (backend,
        "filesrc location=\"%s\" ! %s ! appsink name=sink", path, elements);
    sink = child_named (player->pipeline, "sink");
  }
  player->sink = GST_APP_SINK (sink);
  g_object_set (sink, "sync", FALSE, "wait-on-eos", FALSE, NULL);
  start_decodebin3 (player->pipeline);
  gst_element_set_state (player->pipeline, GST_STATE_PAUSED);
  await_pause (player);
  return player;
}

void
player_free (Player *player)
{
  pipeline_free (player->pipeline);
  g_free (player);
}

void
player_seek (Player *player, double rate, GstSeekFlags flags,
    GstClockTime start, GstClockTime stop)
{
  gst_element_set_state (player->pipeline, GST_STATE_PAUSED);
  await_pause (player);
  fail_unless (gst_element_seek (player->pipeline, rate, GST_FORMAT_TIME,
      flags | GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET, (gint64) start,
      GST_SEEK_TYPE_SET, (gint64) stop));
  await_pause (player);
}

GstSample *
player_shown (Player *player)
{
  GstSample *sample = gst_app_sink_try_pull_preroll (player->sink, PATIENCE);

  fail_unless (sample, "no frame is shown");
  return sample;
}

static GstSample *
try_next (Player *player)
{
  if (GST_STATE_TARGET (player->pipeline) != GST_STATE_PLAYING)
    gst_element_set_state (player->pipeline, GST_STATE_PLAYING);
  return gst_app_sink_try_pull_sample (player->sink, PATIENCE);
}

GstSample *
player_next (Player *player)
{
  GstSample *sample = try_next (player);

  fail_unless (sample, "a frame is missing: %s",
      pop_message_text (player->pipeline, GST_MESSAGE_ERROR));
  return sample;
}

void
assert_player_ends (Player *player)
{
  g_autoptr (GstSample) sample = try_next (player);

  fail_if (sample, "there is a frame too many");
  pipeline_await (player->pipeline, GST_MESSAGE_EOS);
}

GstClockTime
sample_time (GstSample *sample)
{
  const GstSegment *segment = gst_sample_get_segment (sample);
  const GstClockTime pts = GST_BUFFER_PTS (gst_sample_get_buffer (sample));

  /* A frame that began before the segment is shown from its start. */
  return gst_segment_to_stream_time (
      segment, GST_FORMAT_TIME, MAX (pts, segment->start));
}
