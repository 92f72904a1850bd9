// What a CPU kernel needs to stream through memory. On other devices these are plain accesses.
#pragma once

#define CLKIT_CACHE_LINE 64

// The Vector at any element's address, to read or to assign: CLKIT_UNALIGNED(float16, global, p + 1).
// Some drivers do vload and vstore piece by piece.
#define CLKIT_UNALIGNED(Vector, space, address) \
  (((space struct __attribute__((packed)) { Vector value; }*)(address))->value)

// OpenCL's own prefetch() does nothing on most CPU drivers.
#if defined(__x86_64__) || defined(__aarch64__)
#define CLKIT_PREFETCH(address, writes) __builtin_prefetch((const void*)(size_t)(address), writes, 2)
#else
#define CLKIT_PREFETCH(address, writes) (void)(address)
#endif

// Asks for a cache line that will be read soon. The address need not be valid.
CLKIT_INLINE void clkit_prefetch(global const void* address) { CLKIT_PREFETCH(address, 0); }

// For one that will be written. Other cores give it up now, so the store need not wait for them.
CLKIT_INLINE void clkit_prefetch_to_write(global const void* address) { CLKIT_PREFETCH(address, 1); }

// Stores an aligned vector past the caches, without first reading the line that it overwrites.
// Write whole lines, and call clkit_finish_streaming() before the kernel ends.
#ifdef __x86_64__
#define CLKIT_STORE_STREAMING(address, value) __builtin_nontemporal_store(value, address)
#else
#define CLKIT_STORE_STREAMING(address, value) (*(address) = (value))
#endif

// Whether that pays: the output is larger than the caches, and its rows start on cache lines.
CLKIT_INLINE bool clkit_should_stream(global const void* output, ulong bytes, ulong row_step_bytes) {
  return bytes >= 8 << 20 && ((size_t)output | row_step_bytes) % CLKIT_CACHE_LINE == 0;
}

CLKIT_INLINE void clkit_finish_streaming(void) {
#ifdef __x86_64__
  __builtin_ia32_sfence();
#endif
}
