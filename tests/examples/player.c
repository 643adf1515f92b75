/* A player on playbin, with seeking and vc2filter's helpers under live control.
 * Keys come from the video window or from standard input. */
#include <glib-unix.h>
#include <gst/video/video.h>
#include <unistd.h>

#define USAGE "Usage: player FILE [VIDEO-SINK]\n"
#define KEYS \
  "space: pause   , .: step back, on   0-9: seek to 0-90%   q: quit\n" \
  "r: rotate or flip   b: blur   c: swap the last two components\n"
#define STEP (5 * GST_SECOND)

typedef struct
{
  GstElement *playbin;
  GstElement *filter;
  GMainLoop *loop;
  gboolean paused;
  gboolean swapped;
  gboolean failed;
  GstVideoOrientationMethod direction;
  guint blur_radius;
} Player;

static gint64
position (Player *player)
{
  gint64 time = 0;

  gst_element_query_position (player->playbin, GST_FORMAT_TIME, &time);
  return time;
}

static void
seek (Player *player, gint64 time)
{
  gst_element_seek_simple (player->playbin, GST_FORMAT_TIME,
      GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE, MAX (time, 0));
}

static void
seek_to_tenth (Player *player, int tenth)
{
  gint64 duration;

  if (gst_element_query_duration (player->playbin, GST_FORMAT_TIME, &duration))
    seek (player, duration * tenth / 10);
}

static void
apply_helpers (Player *player)
{
  g_object_set (player->filter, "video-direction", player->direction,
      "blur-radius", player->blur_radius, NULL);
  gst_util_set_object_arg (G_OBJECT (player->filter), "channel-map",
      player->swapped ? "<0,2,1>" : "<>");
  /* The frame on show has already passed the filter. */
  if (player->paused)
    seek (player, position (player));
}

static void
print_status (Player *player)
{
  gst_element_get_state (player->playbin, NULL, NULL, GST_CLOCK_TIME_NONE);

  g_autoptr (GstPad) pad = gst_element_get_static_pad (player->filter, "src");
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  GstVideoInfo info;

  if (caps && gst_video_info_from_caps (&info, caps))
    g_print ("%s at %.2f s, %dx%d, blur %u\n",
        player->paused ? "paused" : "playing",
        (double) position (player) / GST_SECOND, info.width, info.height,
        player->blur_radius);
}

static void
handle_key (Player *player, char key)
{
  switch (key) {
    case ' ':
      player->paused = !player->paused;
      gst_element_set_state (player->playbin,
          player->paused ? GST_STATE_PAUSED : GST_STATE_PLAYING);
      break;
    case ',':
    case '.':
      seek (player, position (player) + (key == '.' ? STEP : -STEP));
      break;
    case '0' ... '9':
      seek_to_tenth (player, key - '0');
      break;
    case 'r':
      player->direction = (player->direction + 1) % GST_VIDEO_ORIENTATION_AUTO;
      apply_helpers (player);
      break;
    case 'b':
      player->blur_radius = (player->blur_radius + 8) % 32;
      apply_helpers (player);
      break;
    case 'c':
      player->swapped = !player->swapped;
      apply_helpers (player);
      break;
    case 'q':
      g_main_loop_quit (player->loop);
      return;
    default:
      return;
  }
  print_status (player);
}

static gboolean
on_input (int fd, GIOCondition condition, gpointer player)
{
  char key;

  if (read (fd, &key, 1) != 1)
    return G_SOURCE_REMOVE;
  handle_key (player, key);
  return G_SOURCE_CONTINUE;
}

/* A video sink posts the keys that no element wanted. */
static void
on_element_message (GstBus *bus, GstMessage *message, Player *player)
{
  static const char *const names[] = { "space", "comma", "period" };
  g_autoptr (GstEvent) event = NULL;
  const char *key;

  if (gst_navigation_message_get_type (message) !=
          GST_NAVIGATION_MESSAGE_EVENT ||
      !gst_navigation_message_parse_event (message, &event) ||
      gst_navigation_event_get_type (event) != GST_NAVIGATION_EVENT_KEY_PRESS ||
      !gst_navigation_event_parse_key_event (event, &key))
    return;

  if (strlen (key) == 1)
    handle_key (player, key[0]);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_str_equal (key, names[i]))
      handle_key (player, " ,."[i]);
}

static void
on_end (GstBus *bus, GstMessage *message, Player *player)
{
  if (!player->paused)
    seek (player, 0);
}

static void
on_error (GstBus *bus, GstMessage *message, Player *player)
{
  g_autoptr (GError) error = NULL;

  gst_message_parse_error (message, &error, NULL);
  g_printerr ("%s\n", error->message);
  player->failed = TRUE;
  g_main_loop_quit (player->loop);
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);
  if (argc < 2 || argc > 3) {
    g_printerr (USAGE);
    return EXIT_FAILURE;
  }

  g_autoptr (GError) error = NULL;
  g_autofree char *description =
      g_strdup_printf ("playbin video-filter=vc2filter video-sink=\"%s\"",
          argc == 3 ? argv[2] : "autovideosink");
  g_autoptr (GstElement) playbin = gst_parse_launch (description, &error);

  if (error) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }

  g_autofree char *uri = gst_filename_to_uri (argv[1], NULL);
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);
  g_autoptr (GstBus) bus = gst_element_get_bus (playbin);
  Player player = { .playbin = playbin, .loop = loop };

  g_object_set (playbin, "uri", uri, NULL);
  g_object_get (playbin, "video-filter", &player.filter, NULL);
  gst_bus_add_signal_watch (bus);
  g_object_connect (bus, "signal::message::element", on_element_message,
      &player, "signal::message::eos", on_end, &player,
      "signal::message::error", on_error, &player, NULL);
  g_unix_fd_add (STDIN_FILENO, G_IO_IN | G_IO_HUP, on_input, &player);

  g_print ("%s", KEYS);
  gst_element_set_state (playbin, GST_STATE_PLAYING);
  print_status (&player);
  g_main_loop_run (loop);

  gst_element_set_state (playbin, GST_STATE_NULL);
  gst_bus_remove_signal_watch (bus);
  gst_object_unref (player.filter);
  return player.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
