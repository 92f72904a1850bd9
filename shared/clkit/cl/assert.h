// The debug build puts this before every kernel file. runtime/debug/assertions.cpp reads what it prints.
#pragma once

// A false condition fails the launch, with the file, the line and the work-item.
#define CLKIT_ASSERT(condition)                                                                          \
  do {                                                                                                   \
    if (!(condition)) {                                                                                  \
      printf("clkit assertion: %s:%d: CLKIT_ASSERT(%s) failed in work-item (%lu, %lu, %lu)\n", __FILE__, \
             __LINE__, #condition, (ulong)get_global_id(0), (ulong)get_global_id(1),                     \
             (ulong)get_global_id(2));                                                                   \
      CLKIT_STOP_WORK_ITEM();                                                                            \
    }                                                                                                    \
  } while (0)

// A fault after a failed assertion would lose its message. Only PTX can stop short of one.
#if CLKIT_NVIDIA_SM
#define CLKIT_STOP_WORK_ITEM() __asm__ volatile("exit;" ::: "memory")
#else
#define CLKIT_STOP_WORK_ITEM()
#endif
