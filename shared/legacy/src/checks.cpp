#include "support.hpp"

void __shrCheckErrorEX(int got, int want, void (*cleanup)(int), const char* file, int line) {
  if (got == want) return;
  shrLog("\n !!! Error # %d at line %d , in file %s !!!\n\n", got, line, file);
  clkit::legacy::give_up(cleanup, EXIT_FAILURE);
}

void __shrExitEX(int argc, const char** argv, int code) {
  if (shrCheckCmdLineFlag(argc, argv, "prompt") && !shrCheckCmdLineFlag(argc, argv, "qatest")) {
    shrLogEx(LOGBOTH | CLOSELOG, 0, "\nPress <Enter> to Quit...\n");
    getchar();
  } else {
    shrLogEx(LOGBOTH | CLOSELOG, 0, "%s Exiting...\n", argc > 0 && argv ? argv[0] : "");
  }
  exit(code);
}
