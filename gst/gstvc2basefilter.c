#include "gst/gstvc2basefilter.h"

#include "gst/gstvc2features.h"

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (GstVc2BaseFilter, gst_vc2_base_filter,
    GST_TYPE_BASE_TRANSFORM,
    G_IMPLEMENT_INTERFACE (GST_TYPE_VIDEO_DIRECTION, NULL))

#define PARENT (GST_BASE_TRANSFORM_CLASS (gst_vc2_base_filter_parent_class))
#define CLASS_OF(filter) \
  (GST_VC2_BASE_FILTER_CLASS (G_OBJECT_GET_CLASS (filter)))

static GstCaps *
transform_caps (GstBaseTransform *transform, GstPadDirection direction,
    GstCaps *caps, GstCaps *filter)
{
  GstVc2BaseFilter *self = GST_VC2_BASE_FILTER (transform);
  g_autoptr (GstCaps) allowed = gst_pad_get_pad_template_caps (
      direction == GST_PAD_SINK ? transform->srcpad : transform->sinkpad);
  GstCaps *other = gst_caps_new_empty ();

  GST_OBJECT_LOCK (self);
  const GstVc2HelperSettings settings =
      self->streaming ? self->active : self->settings;
  GST_OBJECT_UNLOCK (self);
  const Vc2Helpers helpers = gst_vc2_helpers_for_codec (&settings);

  for (guint i = 0; i < gst_caps_get_size (caps); i++)
    other = gst_caps_merge (other,
        CLASS_OF (self)->convert (
            gst_structure_copy (gst_caps_get_structure (caps, i)), direction,
            &settings));
  for (guint i = 0; i < gst_caps_get_size (other); i++)
    gst_vc2_helpers_orient_caps (&helpers, gst_caps_get_structure (other, i));

  other = gst_vc2_caps_in_each_memory (
      other, gst_vc2_device_may_use_gpu (&self->device));
  gst_caps_take (&other,
      gst_caps_intersect_full (other, allowed, GST_CAPS_INTERSECT_FIRST));
  if (filter)
    gst_caps_take (&other,
        gst_caps_intersect_full (filter, other, GST_CAPS_INTERSECT_FIRST));
  return other;
}

static gboolean
is_idle (const GstVc2HelperSettings *settings)
{
  const Vc2Helpers helpers = gst_vc2_helpers_for_codec (settings);

  return !vc2_helpers_change (&helpers) &&
      settings->reduce == GST_VC2_REDUCE_NONE;
}

static GstCaps *
fixate_caps (GstBaseTransform *transform, GstPadDirection direction,
    GstCaps *caps, GstCaps *other)
{
  const gchar *format =
      gst_structure_get_string (gst_caps_get_structure (caps, 0), "format");
  g_autoptr (GstCaps) same_format = NULL;

  /* With nothing to do on the GPU, an upload is left to whoever needs it. */
  if (is_idle (&GST_VC2_BASE_FILTER (transform)->active) &&
      !gst_vc2_caps_are_on_device (caps) &&
      gst_caps_can_intersect (other, caps))
    gst_caps_take (&other, gst_caps_intersect (other, caps));
  other = gst_vc2_caps_choose_memory (other, transform->srcpad);
  same_format = gst_caps_copy (other);
  gst_caps_set_simple (same_format, "format", G_TYPE_STRING, format, NULL);
  if (gst_caps_can_intersect (other, same_format))
    gst_caps_take (&other, gst_caps_intersect (other, same_format));
  return gst_caps_fixate (other);
}

static void
update_passthrough (GstVc2BaseFilter *self)
{
  gst_base_transform_set_passthrough (
      GST_BASE_TRANSFORM (self), self->same_caps && is_idle (&self->active));
}

static gboolean
set_caps (GstBaseTransform *transform, GstCaps *in, GstCaps *out)
{
  GstVc2BaseFilter *self = GST_VC2_BASE_FILTER (transform);

  self->same_caps = gst_caps_is_equal (in, out);
  update_passthrough (self);
  return gst_vc2_info_from_caps (&self->in_info, in) &&
      gst_vc2_info_from_caps (&self->out_info, out);
}

static void
adopt_settings (GstVc2BaseFilter *self)
{
  GstBaseTransform *transform = GST_BASE_TRANSFORM (self);
  const GstVc2HelperSettings old = self->active;

  GST_OBJECT_LOCK (self);
  self->active = self->settings;
  self->streaming = TRUE;
  GST_OBJECT_UNLOCK (self);

  const Vc2Helpers before = gst_vc2_helpers_for_codec (&old);
  const Vc2Helpers after = gst_vc2_helpers_for_codec (&self->active);
  update_passthrough (self);
  if (before.transposed != after.transposed ||
      before.upside_down != after.upside_down ||
      old.discard_levels != self->active.discard_levels ||
      is_idle (&old) != is_idle (&self->active))
    gst_base_transform_reconfigure_src (transform);
}

static gboolean
follows_tags (const GstVc2BaseFilter *self)
{
  return self->settings.direction == GST_VIDEO_ORIENTATION_AUTO;
}

/* Once the picture has been turned, the tag must not turn it again. */
static GstEvent *
outgoing_tags (GstVc2BaseFilter *self, GstEvent *event)
{
  GstVideoOrientationMethod direction;
  GstTagList *tags;

  GST_OBJECT_LOCK (self);
  const gboolean applied = follows_tags (self);
  GST_OBJECT_UNLOCK (self);

  gst_event_parse_tag (event, &tags);
  if (applied && gst_video_orientation_from_tag (tags, &direction)) {
    tags = gst_tag_list_copy (tags);
    gst_tag_list_add (tags, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION,
        "rotate-0", NULL);
    gst_event_take (&event, gst_event_new_tag (tags));
  }
  return event;
}

static void
refresh_tags (GstVc2BaseFilter *self)
{
  GstBaseTransform *transform = GST_BASE_TRANSFORM (self);

  GST_OBJECT_LOCK (self);
  const gboolean stale = self->tags_are_stale;
  self->tags_are_stale = FALSE;
  GST_OBJECT_UNLOCK (self);

  for (guint i = 0; stale; i++) {
    GstEvent *event =
        gst_pad_get_sticky_event (transform->sinkpad, GST_EVENT_TAG, i);

    if (!event)
      break;
    gst_pad_push_event (transform->srcpad, outgoing_tags (self, event));
  }
}

static void
before_transform (GstBaseTransform *transform, GstBuffer *buffer)
{
  gst_vc2_sync_values (transform, &transform->segment, GST_BUFFER_PTS (buffer));
  adopt_settings (GST_VC2_BASE_FILTER (transform));
  refresh_tags (GST_VC2_BASE_FILTER (transform));
}

static gboolean
is_coefficients (GstQuery *allocation)
{
  GstCaps *caps;

  gst_query_parse_allocation (allocation, &caps, NULL);
  return caps &&
      gst_structure_has_name (
          gst_caps_get_structure (caps, 0), GST_VC2_COEFFICIENTS);
}

/* The size of coefficients is not in their caps, so they negotiate no pool. */
static gboolean
decide_allocation (GstBaseTransform *transform, GstQuery *query)
{
  if (!is_coefficients (query))
    return gst_vc2_decide_allocation (
        &GST_VC2_BASE_FILTER (transform)->device, query, 0);
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return TRUE;
}

/* A helper may be set at any frame. It would then miss a crop or an overlay
 * that upstream had left for the sink to apply. */
static void
keep_only_video_meta (GstQuery *query)
{
  for (guint n = gst_query_get_n_allocation_metas (query); n-- > 0;) {
    if (gst_query_parse_nth_allocation_meta (query, n, NULL) !=
        GST_VIDEO_META_API_TYPE)
      gst_query_remove_nth_allocation_meta (query, n);
  }
}

static gboolean
propose_allocation (
    GstBaseTransform *transform, GstQuery *decided, GstQuery *query)
{
  GstVc2BaseFilter *self = GST_VC2_BASE_FILTER (transform);
  guint held = 0;

  if (!decided) {
    const gboolean answered =
        PARENT->propose_allocation (transform, decided, query);

    keep_only_video_meta (query);
    return answered;
  }

  /* The input may go on as it is, so it must suit downstream too. */
  if (self->same_caps && gst_query_get_n_allocation_pools (decided) > 0)
    gst_query_parse_nth_allocation_pool (decided, 0, NULL, NULL, &held, NULL);
  return is_coefficients (query) ||
      gst_vc2_propose_allocation (&self->device, query, held,
          gst_query_find_allocation_meta (
              decided, GST_VIDEO_META_API_TYPE, NULL));
}

GstFlowReturn
gst_vc2_base_filter_new_frame (
    GstVc2BaseFilter *filter, GstBuffer **buffer, GstVc2MappedFrame *mapped)
{
  g_autoptr (GstBufferPool) pool =
      gst_base_transform_get_buffer_pool (GST_BASE_TRANSFORM (filter));
  GstFlowReturn flow = GST_FLOW_ERROR;
  GError *error = NULL;

  if (pool && gst_buffer_pool_set_active (pool, TRUE))
    flow = gst_buffer_pool_acquire_buffer (pool, buffer, NULL);
  if (flow == GST_FLOW_ERROR)
    vc2_fail (&error, VC2_ERROR_DEVICE, "Out of memory for a picture");
  else if (flow == GST_FLOW_OK)
    gst_vc2_frame_map (mapped, &filter->device, &filter->out_info, *buffer,
        GST_MAP_WRITE, &error);
  return error ? gst_vc2_post_error (filter, error) : flow;
}

static gboolean
is_interlaced (const GstVideoInfo *info, GstBuffer *buffer)
{
  return info->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED
      ? GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED)
      : GST_VIDEO_INFO_IS_INTERLACED (info);
}

static GstFlowReturn
process (GstVc2BaseFilter *self, GstBuffer *input, GstBuffer **output)
{
  GstBaseTransform *transform = GST_BASE_TRANSFORM (self);
  Vc2Helpers helpers = gst_vc2_helpers_for_codec (&self->active);

  helpers.interlaced = is_interlaced (&self->in_info, input);
  helpers.reduction =
      gst_vc2_totals_prepare (&self->totals, &self->active, &self->out_info);

  const GstFlowReturn flow =
      CLASS_OF (self)->process (self, &helpers, input, output);
  if (flow != GST_FLOW_OK) {
    gst_clear_buffer (output);
    gst_buffer_unref (input);
    return flow;
  }

  if (*output) {
    gst_vc2_helpers_orient_buffer (&helpers, *output, &self->out_info);
    gst_buffer_unref (input);
  } else {
    *output = gst_buffer_make_writable (input);
  }
  if (helpers.reduction.totals)
    gst_vc2_totals_publish (&helpers.reduction, &self->active, &self->out_info,
        *output, GST_ELEMENT (self), &transform->segment);
  return GST_FLOW_OK;
}

static GstFlowReturn
generate_output (GstBaseTransform *transform, GstBuffer **output)
{
  GstVc2BaseFilter *self = GST_VC2_BASE_FILTER (transform);
  GstBuffer *input = g_steal_pointer (&transform->queued_buf);
  GError *error = NULL;

  *output = NULL;
  if (input &&
      !gst_vc2_helpers_check_map (
          &self->active, &self->in_info, &self->out_info, &error)) {
    gst_buffer_unref (input);
    return gst_vc2_post_error (self, error);
  }
  if (input && !gst_base_transform_is_passthrough (transform))
    return process (self, input, output);
  *output = input;
  return GST_FLOW_OK;
}

static void
note_orientation (GstVc2BaseFilter *self, GstEvent *event)
{
  GstVideoOrientationMethod direction;
  GstTagList *tags;

  gst_event_parse_tag (event, &tags);
  if (!gst_video_orientation_from_tag (tags, &direction))
    return;

  const gboolean of_stream =
      gst_tag_list_get_scope (tags) == GST_TAG_SCOPE_STREAM;
  GST_OBJECT_LOCK (self);
  if (of_stream || !self->has_stream_orientation)
    self->settings.tag_direction = direction;
  if (!of_stream)
    self->global_orientation = direction;
  self->has_stream_orientation |= of_stream;
  GST_OBJECT_UNLOCK (self);
}

static gboolean
sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GstVc2BaseFilter *self = GST_VC2_BASE_FILTER (transform);

  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START) {
    GST_OBJECT_LOCK (self);
    self->settings.tag_direction = self->global_orientation;
    self->has_stream_orientation = FALSE;
    GST_OBJECT_UNLOCK (self);
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS) {
    adopt_settings (self);
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_TAG) {
    note_orientation (self, event);
    event = outgoing_tags (self, event);
  }
  return PARENT->sink_event (transform, event);
}

static gboolean
pad_info (GstPad *pad, GstVideoInfo *info)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

  return caps && gst_vc2_info_from_caps (info, caps);
}

static gboolean
src_event (GstBaseTransform *transform, GstEvent *event)
{
  GstVideoInfo in;
  GstVideoInfo out;

  if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION &&
      pad_info (transform->sinkpad, &in) &&
      pad_info (transform->srcpad, &out)) {
    GST_OBJECT_LOCK (transform);
    const Vc2Helpers helpers =
        gst_vc2_helpers_for_codec (&GST_VC2_BASE_FILTER (transform)->active);
    GST_OBJECT_UNLOCK (transform);
    event = gst_vc2_helpers_trace_pointer (&helpers, event, &in, &out);
  }
  return PARENT->src_event (transform, event);
}

static gboolean
query (GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  return gst_vc2_device_query (
             &GST_VC2_BASE_FILTER (transform)->device, query) ||
      PARENT->query (transform, direction, query);
}

static gboolean
start (GstBaseTransform *transform)
{
  return gst_vc2_device_start (&GST_VC2_BASE_FILTER (transform)->device);
}

static gboolean
stop (GstBaseTransform *transform)
{
  GstVc2BaseFilter *self = GST_VC2_BASE_FILTER (transform);

  GST_OBJECT_LOCK (self);
  self->streaming = FALSE;
  self->settings.tag_direction = self->global_orientation =
      GST_VIDEO_ORIENTATION_IDENTITY;
  GST_OBJECT_UNLOCK (self);
  self->same_caps = FALSE;
  gst_vc2_device_stop (&self->device);
  return TRUE;
}

static void
set_context (GstElement *element, GstContext *context)
{
  gst_vc2_device_set_context (&GST_VC2_BASE_FILTER (element)->device, context);
  GST_ELEMENT_CLASS (PARENT)->set_context (element, context);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstVc2BaseFilter *self = GST_VC2_BASE_FILTER (object);

  GST_OBJECT_LOCK (self);
  const gboolean followed_tags = follows_tags (self);
  const gboolean handled = gst_vc2_helpers_set_property (
      &self->settings, id - GST_VC2_DEVICE_PROP_NEXT, value);
  self->tags_are_stale |=
      self->streaming && followed_tags != follows_tags (self);
  GST_OBJECT_UNLOCK (self);
  if (!handled)
    gst_vc2_device_set_property (&self->device, id, value, spec);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GstVc2BaseFilter *self = GST_VC2_BASE_FILTER (object);

  GST_OBJECT_LOCK (self);
  const gboolean handled = gst_vc2_helpers_get_property (
      &self->settings, id - GST_VC2_DEVICE_PROP_NEXT, value);
  GST_OBJECT_UNLOCK (self);
  if (!handled)
    gst_vc2_device_get_property (&self->device, id, value, spec);
}

static void
finalize (GObject *object)
{
  GstVc2BaseFilter *self = GST_VC2_BASE_FILTER (object);

  g_free (self->totals.values);
  gst_vc2_device_stop (&self->device);
  G_OBJECT_CLASS (PARENT)->finalize (object);
}

/* generate_output () does the work. Without this too, the base class would
 * take the element for one that only passes buffers through. */
static GstFlowReturn
never_called (GstBaseTransform *transform, GstBuffer *input, GstBuffer *output)
{
  g_return_val_if_reached (GST_FLOW_ERROR);
}

static void
gst_vc2_base_filter_class_init (GstVc2BaseFilterClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  gst_vc2_device_install_properties (object_class);
  gst_vc2_helpers_install_properties (object_class, GST_VC2_DEVICE_PROP_NEXT);
  gst_vc2_totals_register_meta ();
  GST_ELEMENT_CLASS (klass)->set_context = set_context;

  transform_class->start = start;
  transform_class->stop = stop;
  transform_class->query = query;
  transform_class->sink_event = sink_event;
  transform_class->src_event = src_event;
  transform_class->transform_caps = transform_caps;
  transform_class->fixate_caps = fixate_caps;
  transform_class->set_caps = set_caps;
  transform_class->decide_allocation = decide_allocation;
  transform_class->propose_allocation = propose_allocation;
  transform_class->before_transform = before_transform;
  transform_class->generate_output = generate_output;
  transform_class->transform = never_called;
}

static void
gst_vc2_base_filter_init (GstVc2BaseFilter *self)
{
  gst_vc2_device_init (&self->device, self);
  self->settings.post_messages = TRUE;
}
