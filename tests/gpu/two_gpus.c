// A stand-in for NVIDIA's driver with two GPUs, which keeps books and runs no kernel.
// Contexts are 1 and 2, and stream n lies on GPU n / 100. All other calls succeed and do nothing.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INVALID_VALUE = 1, INVALID_CONTEXT = 201, CAPTURE_IMPLICIT = 906, DEVICE_ORDINAL = 9 };

long launches[2], last_stream, captured;  // `captured` is a blocking stream, or 0
static __thread long stack[64], depth;
static struct { char *start; size_t size; int gpu; } blocks[1024];
static int count;

static int gpu_now(void) { return stack[depth] - 1; }

static int holder(char *address) {
    for (int n = 0; n < count; n++)
        if (address >= blocks[n].start && address < blocks[n].start + blocks[n].size)
            return blocks[n].gpu;
    return -1;
}

static int nothing(void) { return 0; }

int cuGetProcAddress_v2(char *name, void **function, int version, long flags, int *status) {
    Dl_info self;
    dladdr(nothing, &self);
    void *found = dlsym(dlopen(self.dli_fname, RTLD_NOW), name);
    *function = found ? found : nothing;
    if (status) *status = 0;
    return 0;
}

int cuDriverGetVersion(int *version) { *version = 13000; return 0; }
int cuDeviceGetCount(int *gpus) { *gpus = 2; return 0; }
int cuDeviceGet(int *gpu, int number) { *gpu = number; return 0; }
int cuDeviceGetName(char *name, int size, int gpu) { strcpy(name, "stand-in"); return 0; }
// Compute capability 9.0 is the attributes 75 and 76.
int cuDeviceGetAttribute(int *value, int which, int gpu) { *value = which == 75 ? 9 : 0; return 0; }
int cuGetErrorName(int error, char **text) { *text = "error"; return 0; }
int cuGetErrorString(int error, char **text) { *text = "error"; return 0; }

int cuDevicePrimaryCtxRetain(long *context, int gpu) { *context = gpu + 1; return 0; }
int cuCtxGetCurrent(long *context) { *context = stack[depth]; return 0; }
int cuCtxGetDevice(int *gpu) { *gpu = gpu_now(); return depth ? 0 : INVALID_CONTEXT; }
int cuCtxPushCurrent(long context) { stack[++depth] = context; return 0; }
int cuCtxSynchronize(void) { return depth ? 0 : INVALID_CONTEXT; }

int cuCtxPopCurrent(long *context) {
    if (context) *context = stack[depth];
    return depth ? (depth--, 0) : INVALID_CONTEXT;
}

int cuCtxSetCurrent(long context) {
    if (depth) depth--;
    return context ? cuCtxPushCurrent(context) : 0;
}

int cuMemGetInfo(size_t *free, size_t *total) { *free = *total = 1L << 30; return 0; }

int cuMemAlloc(char **address, size_t size) {
    blocks[count].start = *address = calloc(1, size);
    blocks[count].size = size;
    blocks[count++].gpu = gpu_now();
    return depth ? 0 : INVALID_CONTEXT;
}

int cuMemsetD8(char *address, char value, size_t size) {
    return holder(address) == gpu_now() ? 0 : INVALID_VALUE;
}

int cuMemcpy(char *target, char *source, size_t size) {
    memmove(target, source, size);
    return holder(target) == gpu_now() || holder(source) == gpu_now() ? 0 : INVALID_VALUE;
}

int cuPointerGetAttribute(int *value, int which, char *address) {
    *value = holder(address);
    return which == DEVICE_ORDINAL && *value >= 0 ? 0 : INVALID_VALUE;
}

int cuStreamGetCtx(long stream, long *context) {
    *context = stream ? stream / 100 + 1 : stack[depth];
    return 0;
}

int cuStreamIsCapturing(long stream, int *status) {
    *status = stream && stream == captured;
    return captured && !stream ? CAPTURE_IMPLICIT : 0;
}

int cuLibraryLoadData(long *library) { *library = (long)malloc(1); return 0; }
int cuLibraryGetKernel(long *kernel, long library) { *kernel = library; return 0; }

int cuLaunchKernelEx(struct { int shape[7]; long stream; } *config) {
    if (!depth) return INVALID_CONTEXT;
    launches[gpu_now()]++;
    last_stream = config->stream;
    return 0;
}
