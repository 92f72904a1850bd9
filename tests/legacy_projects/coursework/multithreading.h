// The project's own copy, which must win over the SDK's.
#define OWN_THREADS 7
extern "C" int cutEndThread(int thread);
