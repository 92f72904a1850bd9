// The thread helpers of NVIDIA's OpenCL SDK 4.2. A project's own copy takes their place.
#ifndef MULTITHREADING_H
#define MULTITHREADING_H

#include <pthread.h>

typedef pthread_t CUTThread;
typedef void* (*CUT_THREADROUTINE)(void*);

#define CUT_THREADPROC void
#define CUT_THREADEND

extern "C" {

CUTThread cutStartThread(CUT_THREADROUTINE routine, void* data);
/// Waits for the thread.
void cutEndThread(CUTThread thread);
/// Cancels the thread.
void cutDestroyThread(CUTThread thread);
void cutWaitForThreads(const CUTThread* threads, int count);
}

#endif
