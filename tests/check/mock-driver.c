/* A libcuda.so.1 that does not work. VC2_MOCK_FAULT says how far it gets:
 * "start", "device" or "context" is the first thing that it cannot do. */
#include <stdlib.h>
#include <string.h>

#define UNKNOWN_ERROR 999

/* NOLINTBEGIN(misc-use-internal-linkage): GStreamer finds these by name. */
#pragma GCC visibility push(default)
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

static int
fails_at (const char *step)
{
  const char *fault = getenv ("VC2_MOCK_FAULT");

  return fault && strcmp (fault, step) == 0;
}

int
cuInit (unsigned flags)
{
  return fails_at ("start") ? UNKNOWN_ERROR : 0;
}

int
cuDriverGetVersion (int *version)
{
  *version = 12000;
  return 0;
}

int
cuDeviceGetCount (int *count)
{
  *count = !fails_at ("device");
  return 0;
}

int
cuGetErrorString (int error, const char **text)
{
  *text = "the mock driver failed";
  return 0;
}

int
cuGetErrorName (int error, const char **name)
{
  return cuGetErrorString (error, name);
}

int
fail_any_call (void)
{
  return UNKNOWN_ERROR;
}

/* GStreamer refuses a driver that lacks any of these. */
#define FAILS(name) int name (void) __attribute__ ((alias ("fail_any_call")))
FAILS (cuCtxCreate_v2);
FAILS (cuCtxDestroy_v2);
FAILS (cuCtxDisablePeerAccess);
FAILS (cuCtxEnablePeerAccess);
FAILS (cuCtxGetLimit);
FAILS (cuCtxPopCurrent_v2);
FAILS (cuCtxPushCurrent_v2);
FAILS (cuCtxSetLimit);
FAILS (cuCtxSynchronize);
FAILS (cuDestroyExternalMemory);
FAILS (cuDestroyExternalSemaphore);
FAILS (cuDeviceCanAccessPeer);
FAILS (cuDeviceGet);
FAILS (cuDeviceGetAttribute);
FAILS (cuDeviceGetName);
FAILS (cuDeviceGetUuid);
FAILS (cuEventCreate);
FAILS (cuEventDestroy_v2);
FAILS (cuEventRecord);
FAILS (cuEventSynchronize);
FAILS (cuExternalMemoryGetMappedBuffer);
FAILS (cuExternalMemoryGetMappedMipmappedArray);
FAILS (cuGLGetDevices_v2);
FAILS (cuGraphicsGLRegisterBuffer);
FAILS (cuGraphicsGLRegisterImage);
FAILS (cuGraphicsMapResources);
FAILS (cuGraphicsResourceGetMappedPointer_v2);
FAILS (cuGraphicsResourceSetMapFlags_v2);
FAILS (cuGraphicsSubResourceGetMappedArray);
FAILS (cuGraphicsUnmapResources);
FAILS (cuGraphicsUnregisterResource);
FAILS (cuImportExternalMemory);
FAILS (cuImportExternalSemaphore);
FAILS (cuIpcCloseMemHandle);
FAILS (cuIpcGetEventHandle);
FAILS (cuIpcGetMemHandle);
FAILS (cuIpcOpenEventHandle);
FAILS (cuIpcOpenMemHandle);
FAILS (cuLaunchKernel);
FAILS (cuMemAddressFree);
FAILS (cuMemAddressReserve);
FAILS (cuMemAllocHost_v2);
FAILS (cuMemAllocPitch_v2);
FAILS (cuMemAlloc_v2);
FAILS (cuMemCreate);
FAILS (cuMemExportToShareableHandle);
FAILS (cuMemFreeHost);
FAILS (cuMemFree_v2);
FAILS (cuMemGetAccess);
FAILS (cuMemGetAllocationGranularity);
FAILS (cuMemGetAllocationPropertiesFromHandle);
FAILS (cuMemImportFromShareableHandle);
FAILS (cuMemMap);
FAILS (cuMemRelease);
FAILS (cuMemRetainAllocationHandle);
FAILS (cuMemSetAccess);
FAILS (cuMemUnmap);
FAILS (cuMemcpy2DAsync_v2);
FAILS (cuMemcpy2D_v2);
FAILS (cuMemcpyDtoDAsync_v2);
FAILS (cuMemcpyDtoD_v2);
FAILS (cuMemcpyDtoHAsync_v2);
FAILS (cuMemcpyDtoH_v2);
FAILS (cuMemcpyHtoDAsync_v2);
FAILS (cuMemcpyHtoD_v2);
FAILS (cuMemsetD2D16Async);
FAILS (cuMemsetD2D16_v2);
FAILS (cuMemsetD2D32Async);
FAILS (cuMemsetD2D32_v2);
FAILS (cuMemsetD2D8Async);
FAILS (cuMemsetD2D8_v2);
FAILS (cuModuleGetFunction);
FAILS (cuModuleLoadData);
FAILS (cuModuleUnload);
FAILS (cuSignalExternalSemaphoresAsync);
FAILS (cuStreamCreate);
FAILS (cuStreamDestroy);
FAILS (cuStreamDestroy_v2);
FAILS (cuStreamSynchronize);
FAILS (cuTexObjectCreate);
FAILS (cuTexObjectDestroy);
FAILS (cuWaitExternalSemaphoresAsync);
/* NOLINTEND(misc-use-internal-linkage) */
