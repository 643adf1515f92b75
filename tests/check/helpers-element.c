/* What the helpers do to caps, tags, flags, metas and the bus. */
#include <gst/controller/controller.h>

#include "tests/check/helpers-bench.h"
#include "tests/check/streams.h"
#include "tests/check/suites.h"

/* The places where the helpers act. */
static const char *const places[] = {
  "vc2filter name=it",
  "vc2wavelet name=it ! vc2wavelet",
  "vc2wavelet ! vc2wavelet name=it",
};

static void
on_each_place (const char *backend, const char *fields, void (*check) (Bench *))
{
  for (size_t p = 0; p < G_N_ELEMENTS (places); p++) {
    g_auto (Bench) bench =
        bench_new (backend, places[p], video_of ("Y444", 40, 24, fields));

    check (&bench);
  }
}

static void
check_changes (Bench *bench)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (int n = 0; n < 60; n++) {
    const Helpers helpers =
        n % 3 ? random_helpers (rand, &bench->info) : (Helpers){};

    configure_helpers (bench->harness, &helpers);
    assert_next_frame (bench, helpers);
    assert_output_has (bench->harness,
        transposes (helpers.direction) ? "pixel-aspect-ratio=3/4"
                                       : "pixel-aspect-ratio=4/3");
  }
}

GST_START_TEST (test_properties_change_while_playing)
{
  on_each_place (BACKEND, "pixel-aspect-ratio=4/3", check_changes);
}
GST_END_TEST;

/* No stock binding sets arrays, so an application brings one such as this. It
 * shows the next component as grey with each frame. */
typedef GstControlBinding MapBinding;
typedef GstControlBindingClass MapBindingClass;
static GType map_binding_get_type (void);
G_DEFINE_TYPE (MapBinding, map_binding, GST_TYPE_CONTROL_BINDING)

static gboolean
sync_map (GstControlBinding *binding, GstObject *object, GstClockTime time,
    GstClockTime last_sync)
{
  const int c = (int) (time * FEED_FPS / GST_SECOND % 3);
  g_autofree char *map = g_strdup_printf ("<%d,%d,%d>", c, c, c);

  gst_util_set_object_arg (G_OBJECT (object), binding->name, map);
  return TRUE;
}

static void
map_binding_class_init (MapBindingClass *klass)
{
  klass->sync_values = sync_map;
}

static void
map_binding_init (MapBinding *binding)
{
}

/* Frame n gets the value n % @period, of a property that goes up to @max. */
static void
control (GstObject *element, const char *property, int period, int max)
{
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();

  for (int n = 0; n < FEED_FPS; n++)
    gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (source),
        n * GST_SECOND / FEED_FPS, (n % period + 0.25) / max);
  fail_unless (gst_object_add_control_binding (
      element, gst_direct_control_binding_new (element, property, source)));
}

static void
check_controller (Bench *bench)
{
  GstObject *element = GST_OBJECT (child_named (bench->harness->element, "it"));

  control (element, "video-direction", 8, GST_VIDEO_ORIENTATION_CUSTOM);
  control (element, "blur-radius", 5, 64);
  control (element, "reduce", N_REDUCTIONS, N_REDUCTIONS - 1);
  control (element, "reduce-to", 2, 1);
  fail_unless (gst_object_add_control_binding (element,
      g_object_new (map_binding_get_type (), "object", element, "name",
          "channel-map", NULL)));
  for (int n = 0; n < FEED_FPS; n++)
    assert_next_frame (bench,
        (Helpers){ 3, { n % 3, n % 3, n % 3 }, n % 8, n % 5, n % N_REDUCTIONS,
            n % 2 });
}

GST_START_TEST (test_properties_follow_a_controller)
{
  on_each_place (BACKEND, PROGRESSIVE, check_controller);
}
GST_END_TEST;

static void
push_orientation (Bench *bench, GstTagScope scope, const char *orientation)
{
  GstTagList *tags =
      gst_tag_list_new (GST_TAG_IMAGE_ORIENTATION, orientation, NULL);

  gst_tag_list_set_scope (tags, scope);
  fail_unless (
      gst_harness_push_event (bench->harness, gst_event_new_tag (tags)));
}

static void
assert_turned (Bench *bench, GstVideoOrientationMethod by, const char *tag)
{
  g_autofree char *orientation = NULL;
  GstTagList *tags;

  assert_next_frame (bench, (Helpers){ .direction = by });

  g_autoptr (GstEvent) event =
      gst_pad_get_sticky_event (bench->harness->sinkpad, GST_EVENT_TAG, 0);
  fail_unless (event);
  gst_event_parse_tag (event, &tags);
  gst_tag_list_get_string (tags, GST_TAG_IMAGE_ORIENTATION, &orientation);
  assert_equals_string (orientation, tag);
}

static void
check_auto (Bench *bench)
{
  static const char *const tags[] = { "rotate-0", "rotate-90", "rotate-180",
    "rotate-270", "flip-rotate-0", "flip-rotate-180", "flip-rotate-270",
    "flip-rotate-90" };

  configure (bench->harness, "video-direction=auto");
  assert_next_frame (bench, (Helpers){});
  for (size_t t = 0; t < G_N_ELEMENTS (tags); t++) {
    g_autoptr (GstTagList) list =
        gst_tag_list_new (GST_TAG_IMAGE_ORIENTATION, tags[t], NULL);
    GstVideoOrientationMethod direction;

    fail_unless (gst_video_orientation_from_tag (list, &direction));
    push_orientation (bench, GST_TAG_SCOPE_STREAM, tags[t]);
    assert_turned (bench, direction, "rotate-0");
  }

  /* A stream's tag beats a global one, until the next stream. */
  push_orientation (bench, GST_TAG_SCOPE_STREAM, "rotate-180");
  push_orientation (bench, GST_TAG_SCOPE_GLOBAL, "rotate-90");
  assert_turned (bench, GST_VIDEO_ORIENTATION_180, "rotate-0");
  gst_harness_push_event (bench->harness, gst_event_new_stream_start ("next"));
  assert_next_frame (
      bench, (Helpers){ .direction = GST_VIDEO_ORIENTATION_90R });
}

GST_START_TEST (test_auto_follows_the_tag)
{
  on_each_place (BACKEND, PROGRESSIVE, check_auto);
}
GST_END_TEST;

static void
check_auto_switch (Bench *bench)
{
  run_frame (bench);
  push_orientation (bench, GST_TAG_SCOPE_STREAM, "rotate-90");
  assert_turned (bench, GST_VIDEO_ORIENTATION_IDENTITY, "rotate-90");
  configure (bench->harness, "video-direction=auto");
  assert_turned (bench, GST_VIDEO_ORIENTATION_90R, "rotate-0");
  configure (bench->harness, "video-direction=identity");
  assert_turned (bench, GST_VIDEO_ORIENTATION_IDENTITY, "rotate-90");
}

GST_START_TEST (test_tag_stays_true_when_auto_is_switched)
{
  on_each_place (BACKEND, PROGRESSIVE, check_auto_switch);
}
GST_END_TEST;

static void
check_field_order (Bench *bench)
{
  const gboolean in_caps = GST_VIDEO_INFO_FIELD_ORDER (&bench->info);

  GST_BUFFER_FLAG_SET (bench->input,
      GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF);
  for (int n = 0; n < 8; n++) {
    static const char *const directions[] = { "vert", "horiz", "180",
      "identity" };
    /* With an odd height, the last row is in the top field too. */
    const gboolean swapped = n < 4 && n % 2 == 0;

    if (n == 4)
      bench->info.height--;
    configure (bench->harness, "video-direction=%s", directions[n % 4]);
    run_frame (bench);
    assert_equals_int (
        GST_BUFFER_FLAG_IS_SET (bench->output, GST_VIDEO_BUFFER_FLAG_TFF),
        !swapped);
    if (in_caps)
      assert_output_has (bench->harness, swapped ? BOTTOM_FIRST : TOP_FIRST);
  }
}

GST_START_TEST (test_vertical_flip_keeps_field_order_true)
{
  on_each_place (BACKEND, TOP_FIRST, check_field_order);
  on_each_place (BACKEND, "interlace-mode=interleaved", check_field_order);
  on_each_place (BACKEND, "interlace-mode=mixed", check_field_order);
}
GST_END_TEST;

/* The crop must hold the same samples, so one corner is marked and found. */
static void
check_crop (Bench *bench)
{
  GstVideoFrame frame;

  gst_buffer_unref (bench->input);
  bench->input = chessboard_frame (&bench->info, 0, 0);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (bench->input);
  *crop = (GstVideoCropMeta){ crop->meta, 3, 5, 20, 8 };
  gst_video_frame_map (&frame, &bench->info, bench->input, GST_MAP_WRITE);
  frame_set_sample (&frame, 0, (int) crop->x, (int) crop->y, 1);
  gst_video_frame_unmap (&frame);

  for (int direction = 0; direction < GST_VIDEO_ORIENTATION_AUTO; direction++) {
    configure (bench->harness, "video-direction=%d", direction);
    run_frame (bench);

    const GstVideoInfo info = harness_output_info (bench->harness);
    const GstVideoCropMeta *out =
        gst_buffer_get_video_crop_meta (bench->output);
    fail_unless (out);
    assert_equals_int (
        out->width, transposes (direction) ? crop->height : crop->width);
    assert_equals_int (
        out->height, transposes (direction) ? crop->width : crop->height);

    const guint x = out->x + (mirrors (direction) ? out->width - 1 : 0);
    const guint y =
        out->y + (turns_upside_down (direction) ? out->height - 1 : 0);
    gst_video_frame_map (&frame, &info, bench->output, GST_MAP_READ);
    assert_equals_int (frame_sample (&frame, 0, (int) x, (int) y), 1);
    gst_video_frame_unmap (&frame);
  }
}

GST_START_TEST (test_crop_turns_with_the_picture)
{
  on_each_place (BACKEND, PROGRESSIVE, check_crop);
}
GST_END_TEST;

static void
check_messages (Bench *bench)
{
  const Helpers helpers = { .reduce = REDUCE_AVERAGE };
  GstBus *bus = GST_ELEMENT_BUS (bench->harness->element);
  GstSegment segment;

  configure (bench->harness, "reduce=average post-messages=false");
  assert_next_frame (bench, helpers);
  fail_if (gst_bus_pop_filtered (bus, GST_MESSAGE_ELEMENT));

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.time = GST_SECOND;
  segment.base = 2 * GST_SECOND;
  gst_harness_push_event (bench->harness, gst_event_new_segment (&segment));
  configure (bench->harness, "post-messages=true");
  assert_next_frame (bench, helpers);

  const GstClockTime pts = GST_BUFFER_PTS (bench->output);
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (bus, GST_MESSAGE_ELEMENT);
  g_autoptr (GstStructure) expected = gst_structure_new ("vc2-reduce",
      "timestamp", G_TYPE_UINT64, pts, "stream-time", G_TYPE_UINT64,
      segment.time + pts, "running-time", G_TYPE_UINT64, segment.base + pts,
      "duration", G_TYPE_UINT64, GST_SECOND / FEED_FPS, NULL);
  GValue values = reference_reduction (&helpers, &bench->info, bench->input);
  gst_structure_take_value (expected, "values", &values);
  fail_unless (message &&
      gst_structure_is_equal (gst_message_get_structure (message), expected));
}

GST_START_TEST (test_reduction_is_posted)
{
  on_each_place (BACKEND, PROGRESSIVE, check_messages);
}
GST_END_TEST;

GST_START_TEST (test_bad_map_says_why)
{
  static const char *const maps[][2] = {
    { "<0,1>", "wrong length" },
    { "<0,1,2,3>", "wrong length" },
    { "<0,1,2,0,1,2,0,1,2,0,1,2,0,1,2,0,1,2>", "wrong length" },
    { "<0,1,3>", "wrong index" },
    { "<-2,1,2>", "wrong index" },
    { "<1,0,2>", "different sizes" },
  };

  for (size_t p = 0; p < G_N_ELEMENTS (places); p++) {
    g_auto (Bench) bench =
        bench_new (BACKEND, places[p], video_of ("I420", 8, 8, PROGRESSIVE));

    for (size_t m = 0; m < G_N_ELEMENTS (maps); m++) {
      configure (bench.harness, "channel-map=%s", maps[m][0]);
      assert_equals_int (
          feed (bench.harness, &bench.info, bench.input), GST_FLOW_ERROR);
      assert_posted (bench.harness->element, GST_MESSAGE_ERROR, maps[m][1]);
    }
  }
}
GST_END_TEST;

/* Points at (@x, @y) of the output, and expects it at (@from_x, @from_y). */
static void
assert_pointer_traced (Bench *bench, int x, int y, int from_x, int from_y)
{
  gdouble traced[2];

  run_frame (bench);
  gst_harness_push_upstream_event (
      bench->harness, gst_navigation_event_new_mouse_move (x, y, 0));
  for (;;) {
    g_autoptr (GstEvent) event =
        gst_harness_try_pull_upstream_event (bench->harness);

    fail_unless (event, "the pointer did not arrive");
    if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION &&
        gst_navigation_event_get_coordinates (event, &traced[0], &traced[1]))
      break;
  }
  assert_equals_float (traced[0], from_x);
  assert_equals_float (traced[1], from_y);
}

static void
check_pointer (Bench *bench)
{
  /* For each direction, where (3, 5) comes from in a 40x24 picture. */
  static const int sources[][2] = { { 3, 5 }, { 5, 21 }, { 37, 19 }, { 35, 3 },
    { 37, 5 }, { 3, 19 }, { 5, 3 }, { 35, 21 } };

  for (int d = 0; d < (int) G_N_ELEMENTS (sources); d++) {
    configure (bench->harness, "video-direction=%d", d);
    assert_pointer_traced (bench, 3, 5, sources[d][0], sources[d][1]);
  }
}

GST_START_TEST (test_pointer_is_traced_to_the_input)
{
  g_auto (Bench) halved = bench_new ("cpu",
      "vc2wavelet ! vc2wavelet discard-levels=1 video-direction=90r",
      video_of ("Y444", 40, 24, PROGRESSIVE));

  on_each_place ("cpu", PROGRESSIVE, check_pointer);
  assert_pointer_traced (&halved, 3, 5, 10, 18);
}
GST_END_TEST;

Suite *
helpers_element_suite (void)
{
  TCase *tcase;
  Suite *suite = suite_with_case ("helpers-element", &tcase);

  add_test_on_each_backend (tcase, test_properties_change_while_playing);
  add_test_on_each_backend (tcase, test_properties_follow_a_controller);
  add_test_on_each_backend (tcase, test_auto_follows_the_tag);
  add_test_on_each_backend (tcase, test_tag_stays_true_when_auto_is_switched);
  add_test_on_each_backend (tcase, test_vertical_flip_keeps_field_order_true);
  add_test_on_each_backend (tcase, test_crop_turns_with_the_picture);
  add_test_on_each_backend (tcase, test_reduction_is_posted);
  add_test_on_each_backend (tcase, test_bad_map_says_why);
  tcase_add_test (tcase, test_pointer_is_traced_to_the_input);
  return suite;
}
