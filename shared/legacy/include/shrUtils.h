// The general helpers of NVIDIA's OpenCL SDK 4.2, for old projects. See docs/migrating.md.
// Whatever these functions allocate comes from malloc, and belongs to the caller.
#ifndef SHR_UTILS_H
#define SHR_UTILS_H

// Projects count on getting all of these.
#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/types.h>

extern "C++" {  // in case this file is included within extern "C"
#include <map>
#include <string>
#include <vector>
}

enum shrBOOL { shrFALSE = 0, shrTRUE = 1 };

enum LOGMODES {
  LOGCONSOLE = 1,
  LOGFILE = 2,
  LOGBOTH = 3,
  APPENDMODE = 4,
  MASTER = 8,
  DELTAT = 8,  // what that bit means to the shrLog that takes a double
  ERRORMSG = 16,
  CLOSELOG = 32
};

#define DEFAULTLOGFILE "SdkConsoleLog.txt"
#define MASTERLOGFILE "SdkMasterLog.csv"
#define HDASHLINE "-----------------------------------------------------------\n"
#define STDERROR "file %s, line %i\n\n", __FILE__, __LINE__

#undef MIN
#undef MAX
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(x, low, high) MIN(MAX(x, low), high)
#define TOPCLAMP(x, high) MIN(x, high)

#define ARGCHECK(condition)                      \
  {                                              \
    if ((condition) != shrTRUE) return shrFALSE; \
  }

#define shrCheckErrorEX(got, want, cleanup) __shrCheckErrorEX(got, want, cleanup, __FILE__, __LINE__)
#define shrCheckError(got, want) shrCheckErrorEX(got, want, 0)
#define shrExitEX(argc, argv, code) __shrExitEX(argc, argv, code)
#define shrEXIT(argc, argv) shrExitEX(argc, argv, EXIT_SUCCESS)

extern "C" {

// Logging, to stdout and to a file in the working folder.

int shrLog(const char* format, ...);
/// Returns `error` with ERRORMSG, and otherwise 0.
int shrLogEx(int mode, int error, const char* format, ...);
/// Applies when the log is next opened.
void shrSetLogFileName(const char* name);

// Checks and exit.

void __shrCheckErrorEX(int got, int want, void (*cleanup)(int), const char* file, int line);
__attribute__((noreturn)) void __shrExitEX(int argc, const char** argv, int code);

// Small helpers.

/// Seconds since the last call with this id, which is 0, 1 or 2.
double shrDeltaT(int id);
size_t shrRoundUp(int group, int total);
/// From 0 to 1, by rand().
void shrFillArray(float* values, int count);
void shrPrintArray(float* values, int count);
void shrFree(void* memory);
/// The cores in each multiprocessor of an NVIDIA GPU of this compute capability, or -1.
int ConvertSMVer2Cores(int major, int minor);

/// Looks near the working folder, and in the project's own. Null if there is no such file.
char* shrFindFilePath(const char* name, const char* argv0);

// The command line: -name, --name, -name=value, --name=value. Only the first call's argv is read.

shrBOOL shrCheckCmdLineFlag(int argc, const char** argv, const char* name);
/// These three leave the value alone when they fail.
shrBOOL shrGetCmdLineArgumenti(int argc, const char** argv, const char* name, int* value);
shrBOOL shrGetCmdLineArgumentu(int argc, const char** argv, const char* name, unsigned int* value);
shrBOOL shrGetCmdLineArgumentf(int argc, const char** argv, const char* name, float* value);
/// Gives null for an absent option, and "FLAG" for one without a value.
shrBOOL shrGetCmdLineArgumentstr(int argc, const char** argv, const char* name, char** value);
/// The parts between commas. `values` must have room for all of them.
shrBOOL shrGetCmdLineArgumentListstr(int argc, const char** argv, const char* name, char** values,
                                     unsigned int* count);

// Comparing. Where there is a threshold, an element is good if it is off by less than the larger of
// epsilon and 0.001, and the bad ones must be fewer than count * threshold, or none.

shrBOOL shrComparef(const float* reference, const float* data, unsigned int count);
shrBOOL shrComparei(const int* reference, const int* data, unsigned int count);
shrBOOL shrCompareub(const unsigned char* reference, const unsigned char* data, unsigned int count);
shrBOOL shrComparefe(const float* reference, const float* data, unsigned int count, float epsilon);
shrBOOL shrCompareube(const unsigned char* reference, const unsigned char* data, unsigned int count,
                      float epsilon);
shrBOOL shrComparefet(const float* reference, const float* data, unsigned int count, float epsilon,
                      float threshold);
shrBOOL shrCompareuit(const unsigned int* reference, const unsigned int* data, unsigned int count,
                      float epsilon, float threshold);
shrBOOL shrCompareubt(const unsigned char* reference, const unsigned char* data, unsigned int count,
                      float epsilon, float threshold);
/// Whether the norm of the difference, over that of the reference, is below epsilon.
shrBOOL shrCompareL2fe(const float* reference, const float* data, unsigned int count, float epsilon);
shrBOOL shrComparePPM(const char* file, const char* reference_file, float epsilon, float threshold);
shrBOOL shrComparePGM(const char* file, const char* reference_file, float epsilon, float threshold);
/// How many elements differ by more than 1e-5.
int shrDiffArray(const float* a, const float* b, int count);

// Files. A reader allocates if *data is null, and otherwise fills the caller's memory.

unsigned char* shrLoadRawFile(const char* file, size_t size);
/// Four bytes to a pixel: red, green, blue and 0.
shrBOOL shrLoadPPM4ub(const char* file, unsigned char** data, unsigned int* width, unsigned int* height);
shrBOOL shrLoadPGMub(const char* file, unsigned char** data, unsigned int* width, unsigned int* height);
shrBOOL shrSavePPM4ub(const char* file, unsigned char* data, unsigned int width, unsigned int height);
shrBOOL shrSavePGMub(const char* file, unsigned char* data, unsigned int width, unsigned int height);

// Values as text, with blanks between them. Bytes are single characters.
shrBOOL shrReadFilef(const char* file, float** data, unsigned int* count, bool verbose = false);
shrBOOL shrReadFiled(const char* file, double** data, unsigned int* count, bool verbose = false);
shrBOOL shrReadFilei(const char* file, int** data, unsigned int* count, bool verbose = false);
shrBOOL shrReadFileui(const char* file, unsigned int** data, unsigned int* count, bool verbose = false);
shrBOOL shrReadFileb(const char* file, char** data, unsigned int* count, bool verbose = false);
shrBOOL shrReadFileub(const char* file, unsigned char** data, unsigned int* count, bool verbose = false);

shrBOOL shrWriteFilef(const char* file, const float* data, unsigned int count, float epsilon,
                      bool verbose = false);
shrBOOL shrWriteFiled(const char* file, const double* data, unsigned int count, double epsilon,
                      bool verbose = false);
shrBOOL shrWriteFilei(const char* file, const int* data, unsigned int count, bool verbose = false);
shrBOOL shrWriteFileui(const char* file, const unsigned int* data, unsigned int count, bool verbose = false);
shrBOOL shrWriteFileb(const char* file, const char* data, unsigned int count, bool verbose = false);
shrBOOL shrWriteFileub(const char* file, const unsigned char* data, unsigned int count, bool verbose = false);
}

extern "C++" {

// The forms of shrLog from before version 4.2.
int shrLog(int mode, double value, const char* format, ...);
int shrLog(int mode, int error, const char* format, ...);
int shrLog(int mode, unsigned int error, const char* format, ...);

// abs(a - b) of unsigned numbers once meant abs(int), and is now ambiguous. As a template, this gives way to
// a project's own function.
template <class T>
struct __shrIfUnsigned {};
template <>
struct __shrIfUnsigned<unsigned int> {
  typedef int Signed;
};
template <>
struct __shrIfUnsigned<unsigned long> {
  typedef int Signed;
};
template <class T>
__attribute__((deprecated("the number is unsigned, and is taken as an int")))
typename __shrIfUnsigned<T>::Signed
abs(T number) {
  return abs(static_cast<int>(number));
}
}

#endif
