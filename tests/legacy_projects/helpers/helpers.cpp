// Calls the helpers that need no device. The first argument names a part; test_legacy.py reads its output.

#include <multithreading.h>
#include <oclUtils.h>
#include <shrQATest.h>

#define EXPECT(condition) shrCheckError(!!(condition), shrTRUE)

namespace {

shrBOOL checks_argument(shrBOOL condition) {
  ARGCHECK(condition);
  return shrTRUE;
}

CUT_THREADPROC add_one(void* number) {
  ++*static_cast<int*>(number);
  CUT_THREADEND;
}

void small_helpers() {
  EXPECT(MIN(1 | 4, 6) == 5 && MAX(2, 2.5) == 2.5 && 2 * CLAMP(9, 1, 4) == 8 && TOPCLAMP(3, 2) == 2);
  EXPECT(CLAMP(0, 5, 3) == 3 && checks_argument(shrTRUE) && !checks_argument(shrFALSE));
  EXPECT(shrRoundUp(256, 1000) == 1024 && shrRoundUp(256, 512) == 512 && shrRoundUp(7, 0) == 0);
  EXPECT(strlen(HDASHLINE) == 60 && findExeNameStart("a/b\\c") == 4 && STRCASECMP("A", "a") == 0);
  EXPECT(ConvertSMVer2Cores(1, 3) == 8 && ConvertSMVer2Cores(2, 1) == 48 && ConvertSMVer2Cores(4, 0) == -1);

  shrDeltaT(0);
  usleep(2000);
  shrDeltaT(1);
  EXPECT(shrDeltaT(0) >= 0.002 && shrDeltaT(3) == -9999.0);

  float values[2];
  srand(5);
  shrFillArray(values, 2);
  srand(5);
  rand();
  EXPECT(fabs(values[1] - 1.0 * rand() / RAND_MAX) < 1e-6);

  int numbers[2] = {1, 5};
  const CUTThread threads[] = {cutStartThread((CUT_THREADROUTINE)add_one, &numbers[0]),
                               cutStartThread((CUT_THREADROUTINE)add_one, &numbers[1])};
  cutWaitForThreads(threads, 2);
  EXPECT(numbers[0] == 2 && numbers[1] == 6);

  using std::string;
  EXPECT(oclErrorString(0) == string("CL_SUCCESS") && oclErrorString(-12) == string("CL_MAP_FAILURE"));
  EXPECT(oclErrorString(-63) == string("CL_INVALID_GLOBAL_WORK_SIZE") && !*oclErrorString(-13));
  EXPECT(oclErrorString(1) == string("Unspecified Error") && oclErrorString(-64) == oclErrorString(1));
  EXPECT(oclImageFormatString(CL_LUMINANCE) == string("CL_LUMINANCE"));
  EXPECT(oclImageFormatString(CL_FLOAT) == string("CL_FLOAT") &&
         oclImageFormatString(0) == string("Unknown"));
}

void comparing() {
  const float wanted[] = {1, 2, 3, 4}, close[] = {1.0005f, 2, 3, 4}, off[] = {1, 2, 3, 4.5f}, nan[] = {NAN};
  EXPECT(shrComparef(wanted, wanted, 4) && !shrComparef(wanted, close, 4));
  EXPECT(shrComparefe(wanted, off, 4, 0.5f) && !shrComparefe(wanted, close, 4, 0));
  EXPECT(shrComparefet(wanted, close, 4, 0, 0) && !shrComparefet(wanted, off, 4, 0.5f, 0));
  EXPECT(shrComparefet(wanted, off, 4, 0, 0.26f) && !shrComparefet(wanted, off, 4, 0, 0.25f));
  EXPECT(!shrComparefet(nan, nan, 1, 1, 0) && !shrComparefe(nan, nan, 1, 1) &&
         !shrCompareL2fe(nan, nan, 1, 1));
  EXPECT(!shrComparefet(wanted, wanted, 4, -1, 0) && !shrComparefe(wanted, wanted, 4, -1));
  const float zero[] = {0};
  EXPECT(shrCompareL2fe(wanted, off, 4, 0.092f) && !shrCompareL2fe(wanted, off, 4, 0.091f));
  EXPECT(!shrCompareL2fe(zero, zero, 1, 1) && shrDiffArray(wanted, close, 4) == 1);

  const unsigned char bytes[] = {3, 4};
  const unsigned int words[] = {3, 4};
  const int large[] = {1 << 30, (1 << 30) + 1};
  EXPECT(!shrCompareub(bytes, bytes + 1, 1) && shrCompareube(bytes, bytes + 1, 1, 1.5f));
  EXPECT(!shrCompareubt(bytes, bytes + 1, 1, 1, 0) && shrCompareuit(words, words + 1, 1, 2, 0));
  EXPECT(!shrComparei(large, large + 1, 1));
}

void command_line(int argc, const char** argv) {
  int number = 9;
  EXPECT(shrGetCmdLineArgumenti(argc, argv, "n", &number) && number == -3);
  for (const char* name : {"N", "bare", "junk", "empty", "huge", "spaced"}) {
    EXPECT(!shrGetCmdLineArgumenti(0, NULL, name, &number) && number == -3);
  }
  unsigned int word = 0;
  float real = 0;
  EXPECT(shrGetCmdLineArgumentu(0, NULL, "n", &word) && word == -3u);
  EXPECT(shrGetCmdLineArgumentf(0, NULL, "n", &real) && real == -3);
  EXPECT(shrCheckCmdLineFlag(0, NULL, "bare") && shrCheckCmdLineFlag(0, NULL, "n"));
  EXPECT(!shrCheckCmdLineFlag(0, NULL, "bar"));

  char* texts[2];
  EXPECT(shrGetCmdLineArgumentListstr(0, NULL, "text", texts, &word) && word == 2 && !strcmp(texts[1], "c"));
  EXPECT(shrGetCmdLineArgumentstr(0, NULL, "text", texts) && !strcmp(texts[0], "a=b,c"));
  EXPECT(shrGetCmdLineArgumentstr(0, NULL, "bare", texts) && !strcmp(texts[0], "FLAG"));
  EXPECT(!shrGetCmdLineArgumentstr(0, NULL, "absent", texts) && texts[0] == NULL);
}

void logging() {
  shrSetLogFileName("first.txt");
  shrLog("%5.1f|%-3d|%lu|%*d|%s|%%\n", 2.25, 7, 8ul, 3, 9, (char*)NULL);
  shrSetLogFileName("second.txt");
  shrLogEx(LOGCONSOLE, 0, "console\n");
  shrLogEx(LOGFILE | MASTER, 0, "master\n");
  EXPECT(shrLogEx(LOGBOTH | ERRORMSG | MASTER | CLOSELOG, -5, "here\n") == -5);
  EXPECT(shrLogEx(LOGFILE | CLOSELOG, 3, "one\n") == 0);
  shrLogEx(LOGFILE, 0, "two\n");
}

/// Copies a picture, or a file of values, through the helpers.
bool copy(const std::string& kind, const char* from, const char* to) {
  unsigned char* pixels = NULL;
  unsigned int width, height;
  if (kind == "ppm") {
    if (!shrLoadPPM4ub(from, &pixels, &width, &height)) return false;
    std::vector<unsigned char> own(4 * width * height, 1);
    pixels = &own[0];
    EXPECT(shrLoadPPM4ub(from, &pixels, &width, &height) && pixels == &own[0] && own[3] == 0);
    return shrSavePPM4ub(to, pixels, width, height) && shrComparePPM(to, from, 0, 0);
  }
  if (kind == "pgm") {
    if (!shrLoadPGMub(from, &pixels, &width, &height)) return false;
    unsigned int other_width = width + 1;
    EXPECT(!shrLoadPGMub(from, &pixels, &other_width, &height) && !shrComparePGM(NULL, from, 0, 0));
    EXPECT(shrLoadRawFile(from, 1000)[1] == '5' && !shrLoadRawFile("absent", 1));
    return shrSavePGMub(to, pixels, width, height) && shrComparePGM(to, from, 0, 0);
  }
  float* values = NULL;
  if (!shrReadFilef(from, &values, &width, true)) return false;
  height = width + 1;
  EXPECT(!shrReadFilef(from, &values, &height));
  return shrWriteFilef(to, values, width, 0.5f);
}

void report_code(int code) { printf("cleanup %d\n", code); }

}  // namespace

int main(int argc, const char** argv) {
  const std::string part = argv[1];
  if (part == "small") small_helpers();
  if (part == "compare") comparing();
  if (part == "options") command_line(argc, argv);
  if (part == "log") logging();
  if (part == "copy") return copy(argv[2], argv[3], argv[4]) ? 0 : 2;
  if (part == "find") puts(shrFindFilePath(argv[2], argv[0]) ? shrFindFilePath(argv[2], argv[0]) : "null");
  if (part == "check") {
    shrCheckErrorEX(4, 5, report_code);
    oclCheckErrorEX(CL_INVALID_VALUE, CL_SUCCESS, report_code);
    oclCheckError(atoi(argv[2]), 1);
    shrExitEX(argc, argv, 9);
  }
  if (part == "qa") {
    shrQAStart(argc, argv);
    shrQAFinish2(true, argc, argv, QA_WAIVED);
    shrQAFinishExit(argc, argv, atoi(argv[2]));
  }
}
