#include <multithreading.h>

int cutEndThread(int thread) { return thread; }
