// What the C made by ptx.py runs on. Every access is checked as a GPU would check it, and more
// strictly for bounds: it must lie within one array.
#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint8_t u8, b8, pred;
typedef uint16_t u16, b16;
typedef uint32_t u32, b32;
typedef uint64_t u64, b64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;

enum { FINE, MISALIGNED, OUT_OF_BOUNDS, DIVERGED };
enum { EXITED = -1 };

static jmp_buf failure;
static const u64 *parameters, *spans;
static u64 span_count, block, block_size, shared_size;
static u8 shared[48 * 1024] __attribute__((aligned(16)));

static double as_f64(u64 bits) { double x; memcpy(&x, &bits, 8); return x; }
static u64 of_f64(double x) { u64 bits; memcpy(&bits, &x, 8); return bits; }
static float as_f32(u64 bits) { float x; memcpy(&x, &bits, 4); return x; }
static u64 of_f32(float x) { u32 bits; memcpy(&bits, &x, 4); return bits; }
static u64 low_bits(u64 count) { return count < 64 ? (1ull << count) - 1 : -1; }

static int within(u64 address, u64 size, const void *start, u64 length) {
    return address >= (u64)start && address + size <= (u64)start + length;
}

static int is_constant(u64 address, u64 size);

static int is_global(u64 address, u64 size) {
    for (u64 n = 0; n < span_count; n++)
        if (within(address, size, (void *)spans[2 * n], spans[2 * n + 1])) return 1;
    return 0;
}

static __attribute__((noinline)) void *checked(u64 address, u64 size, int is_inside) {
    if (address % size) longjmp(failure, MISALIGNED);
    if (!is_inside) longjmp(failure, OUT_OF_BOUNDS);
    return (void *)address;
}

static __attribute__((noinline)) void *in_global(u64 a, u64 size) {
    return checked(a, size, is_global(a, size) || is_constant(a, size));
}

#define in_const(a, size) checked(a, size, is_constant(a, size))
#define in_shared(a, size) checked(a, size, within(a, size, shared, shared_size))
#define in_local(a, size) checked(a, size, within(a, size, t->local, LOCAL_SIZE))
#define in_generic(a, size) \
    (within(a, size, t->local, LOCAL_SIZE) ? in_local(a, size) \
     : within(a, size, shared, shared_size) ? in_shared(a, size) : in_global(a, size))

typedef struct {
    u8 local[LOCAL_SIZE + 1] __attribute__((aligned(16)));
    u64 registers[REGISTERS];
    int barrier;
} Thread;

// Up to the next barrier, whose number it returns, or EXITED.
static int resume(Thread *t, u64 thread);

int launch(const u64 *given, const u64 *arrays, u64 count, u64 blocks, u64 threads, u64 bytes) {
    static Thread all[32];
    parameters = given, spans = arrays, span_count = count;
    block_size = threads, shared_size = bytes;
    int fault = setjmp(failure);
    if (fault) return fault;
    // Backwards, as nothing may count on the order of blocks or of threads.
    for (block = blocks; block--;) {
        memset(shared, 0xA5, bytes);
        for (u64 n = 0; n < threads; n++) all[n].barrier = 0;
        while (all[0].barrier != EXITED) {
            for (u64 n = threads; n--;) all[n].barrier = resume(all + n, n);
            for (u64 n = 0; n < threads; n++)
                if (all[n].barrier != all[0].barrier) return DIVERGED;
        }
    }
    return FINE;
}
