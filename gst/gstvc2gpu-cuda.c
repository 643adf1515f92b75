#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>

#include "cuda/backend.h"
#include "gst/gstvc2gpu.h"

/* Allocating any other format aborts GStreamer 1.22. */
#define FORMATS_1_22 \
  "I422_10LE, I420, I420_10LE, Y42B, I422_12LE, Y444, Y444_16LE, GBR, GBRA, " \
  "NV12, P010_10LE, RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, RGB, BGR"
#if GST_CHECK_VERSION(1, 24, 0)
#define FORMATS \
  FORMATS_1_22 ", I420_12LE, Y444_10LE, Y444_12LE, GBR_10LE, GBR_12LE, " \
               "GBR_16LE"
#else
#define FORMATS FORMATS_1_22
#endif

GstCaps *
gst_vc2_gpu_caps (void)
{
  return gst_caps_from_string ("video/x-raw(" GST_VC2_GPU_FEATURE
                               "), format = (string) { " FORMATS " }");
}

typedef struct
{
  const gchar *failure;
  gint n_devices;
} Driver;

/* Only once: in 1.22, making a context after a failed start hangs. */
static gpointer
start_driver (gpointer data)
{
  Driver *driver = data;

  if (!gst_cuda_load_library ()) {
    driver->failure = "no NVIDIA driver is installed";
    return driver;
  }

  CUresult result = CuInit (0);
  if (result == CUDA_SUCCESS)
    result = CuDeviceGetCount (&driver->n_devices);
  if (result == CUDA_SUCCESS)
    gst_cuda_memory_init_once ();
  else if (CuGetErrorString (result, &driver->failure) != CUDA_SUCCESS)
    driver->failure = "the NVIDIA driver failed to start";
  return driver;
}

static bool
push_context (void *context)
{
  return gst_cuda_context_push (context);
}

static void
pop_context (void *context)
{
  if (!gst_cuda_context_pop (NULL))
    GST_WARNING_OBJECT (context, "could not pop the CUDA context");
}

Vc2Engine *
gst_vc2_gpu_open (GstElement *element, gint device_id, gint n_threads,
    GstObject **context, GError **error)
{
  static GOnce once = G_ONCE_INIT;
  static Driver storage;
  const Driver *driver = g_once (&once, start_driver, &storage);

  if (driver->failure)
    vc2_fail (error, VC2_ERROR_DEVICE, "%s", driver->failure);
  else if (MAX (device_id, 0) >= driver->n_devices)
    vc2_fail (error, VC2_ERROR_DEVICE, "there is no CUDA device %d",
        MAX (device_id, 0));
  else if (!gst_cuda_ensure_element_context (
               element, device_id, (GstCudaContext **) context))
    vc2_fail (error, VC2_ERROR_DEVICE, "no CUDA context could be created");
  else
    return vc2_engine_new (&vc2_cuda_backend,
        &(Vc2DeviceScope){ push_context, pop_context, *context }, n_threads,
        error);
  return NULL;
}

void
gst_vc2_gpu_set_context (GstElement *element, GstContext *offered,
    gint device_id, GstObject **context)
{
  gst_cuda_handle_set_context (
      element, offered, device_id, (GstCudaContext **) context);
}

gboolean
gst_vc2_gpu_query_context (
    GstElement *element, GstQuery *query, GstObject *context)
{
  return gst_cuda_handle_context_query (
      element, query, GST_CUDA_CONTEXT (context));
}

GstBufferPool *
gst_vc2_gpu_pool (GstObject *context, GstBufferPool *offered)
{
  if (offered && GST_IS_CUDA_BUFFER_POOL (offered) &&
      GST_CUDA_BUFFER_POOL (offered)->context == GST_CUDA_CONTEXT (context))
    return gst_object_ref (offered);
  return gst_cuda_buffer_pool_new (GST_CUDA_CONTEXT (context));
}

static GstCudaMemory *
cuda_memory_of (GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_n_memory (buffer) == 1
      ? gst_buffer_peek_memory (buffer, 0)
      : NULL;

  return memory && gst_is_cuda_memory (memory) ? (GstCudaMemory *) memory
                                               : NULL;
}

GstMapFlags
gst_vc2_gpu_map_flag (
    GstObject *context, GstBuffer *buffer, gboolean *reachable)
{
  const GstCudaMemory *memory = context ? cuda_memory_of (buffer) : NULL;

  *reachable = memory && memory->context == GST_CUDA_CONTEXT (context);
  return memory ? GST_MAP_CUDA : 0;
}

void
gst_vc2_gpu_await_writer (GstBuffer *buffer)
{
  /* Before 1.24, a writer waits before it pushes. */
#if GST_CHECK_VERSION(1, 24, 0)
  gst_cuda_memory_sync (cuda_memory_of (buffer));
#endif
}

#define GST_TYPE_VC2_PINNED_ALLOCATOR (gst_vc2_pinned_allocator_get_type ())
G_DECLARE_FINAL_TYPE (GstVc2PinnedAllocator, gst_vc2_pinned_allocator, GST,
    VC2_PINNED_ALLOCATOR, GstAllocator)

struct _GstVc2PinnedAllocator
{
  GstAllocator parent;
  GstCudaContext *context;
};

G_DEFINE_TYPE (
    GstVc2PinnedAllocator, gst_vc2_pinned_allocator, GST_TYPE_ALLOCATOR)

/* Pinned memory dies with its context, so each block holds on to that. */
typedef struct
{
  GstCudaContext *context;
  gpointer data;
} PinnedBlock;

static void
pinned_block_free (gpointer data)
{
  PinnedBlock *block = data;

  if (push_context (block->context)) {
    if (!vc2_cuda_pinned_free (block->data))
      GST_WARNING_OBJECT (block->context, "could not free pinned memory");
    pop_context (block->context);
  }
  gst_object_unref (block->context);
  g_free (block);
}

static GstMemory *
gst_vc2_pinned_allocator_alloc (
    GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  GstCudaContext *context = GST_VC2_PINNED_ALLOCATOR (allocator)->context;
  const gsize total = params->prefix + size + params->padding;
  gpointer data = NULL;

  if (push_context (context)) {
    data = vc2_cuda_pinned_alloc (total);
    pop_context (context);
  }
  if (!data)
    return NULL;

  PinnedBlock *block = g_new (PinnedBlock, 1);
  *block = (PinnedBlock){ gst_object_ref (context), data };
  return gst_memory_new_wrapped (params->flags, data, total, params->prefix,
      size, block, pinned_block_free);
}

static void
gst_vc2_pinned_allocator_finalize (GObject *object)
{
  gst_object_unref (GST_VC2_PINNED_ALLOCATOR (object)->context);
  G_OBJECT_CLASS (gst_vc2_pinned_allocator_parent_class)->finalize (object);
}

static void
gst_vc2_pinned_allocator_class_init (GstVc2PinnedAllocatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_vc2_pinned_allocator_finalize;
  GST_ALLOCATOR_CLASS (klass)->alloc = gst_vc2_pinned_allocator_alloc;
}

static void
gst_vc2_pinned_allocator_init (GstVc2PinnedAllocator *self)
{
}

GstAllocator *
gst_vc2_gpu_pinned_allocator (GstObject *context)
{
  GstVc2PinnedAllocator *self =
      g_object_new (GST_TYPE_VC2_PINNED_ALLOCATOR, NULL);

  self->context = gst_object_ref (context);
  return gst_object_ref_sink (self);
}
