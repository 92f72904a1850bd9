#include "support.hpp"

#include <mutex>

namespace {

constexpr off_t longest_master_log = 50000;

struct Log {
  std::mutex mutex;
  std::string name = DEFAULTLOGFILE, last_opened;
  FILE* file = nullptr;
  FILE* master = nullptr;
};

// Never destroyed, since programs log from their exit handlers.
Log& the_log() {
  static Log& log = *new Log;
  return log;
}

void open_files(Log& log, int mode) {
  if (!log.file) {
    const bool keep = (mode & APPENDMODE) || log.name == log.last_opened;
    log.file = fopen(log.name.c_str(), keep ? "a" : "w");
    log.last_opened = log.name;
  }
  if ((mode & MASTER) && !log.master) {
    struct stat status;
    const bool too_long = stat(MASTERLOGFILE, &status) == 0 && status.st_size > longest_master_log;
    log.master = fopen(MASTERLOGFILE, too_long ? "w" : "a");
  }
}

void put(FILE* stream, const std::string& text) {
  if (!stream) return;
  fwrite(text.data(), 1, text.size(), stream);
  fflush(stream);
}

int write_message(int mode, int error, const std::string& message) {
  Log& log = the_log();
  const std::lock_guard<std::mutex> lock(log.mutex);
  if (mode & LOGFILE) open_files(log, mode);

  const std::string text = (mode & ERRORMSG ? clkit::concat("\n !!! Error # ", error, " at ") : "") +
                           message + (mode & CLOSELOG ? HDASHLINE : "");
  if ((mode & LOGCONSOLE) || ((mode & LOGFILE) && !log.file)) put(stdout, text);
  if (mode & LOGFILE) put(log.file, text);
  if ((mode & LOGFILE) && (mode & MASTER)) put(log.master, message);

  for (FILE** stream : {&log.file, &log.master}) {
    if ((mode & CLOSELOG) && *stream) fclose(std::exchange(*stream, nullptr));
  }
  return mode & ERRORMSG ? error : 0;
}

std::string formatted(const char* format, va_list arguments) {
  char* text = nullptr;
  const int length = vasprintf(&text, format, arguments);
  if (length < 0) return format;
  std::string result(text, length);
  free(text);
  return result;
}

}  // namespace

// Declares `message`, from the variable arguments of the function that it stands in.
#define FORMAT_MESSAGE(format)                              \
  va_list arguments;                                        \
  va_start(arguments, format);                              \
  const std::string message = formatted(format, arguments); \
  va_end(arguments)

int shrLog(const char* format, ...) {
  FORMAT_MESSAGE(format);
  return write_message(LOGBOTH, 0, message);
}

int shrLogEx(int mode, int error, const char* format, ...) {
  FORMAT_MESSAGE(format);
  return write_message(mode, error, message);
}

int shrLog(int mode, int error, const char* format, ...) {
  FORMAT_MESSAGE(format);
  return write_message(mode, error, message);
}

int shrLog(int mode, unsigned int error, const char* format, ...) {
  FORMAT_MESSAGE(format);
  return write_message(mode, static_cast<int>(error), message);
}

int shrLog(int mode, double value, const char* format, ...) {
  FORMAT_MESSAGE(format);
  const std::string time = mode & DELTAT ? clkit::format(" DeltaT (s) = \t%.6f\t", value) : "";
  return write_message(mode & ~DELTAT, mode & ERRORMSG ? static_cast<int>(value) : 0, time + message);
}

void shrSetLogFileName(const char* name) {
  const std::lock_guard<std::mutex> lock(the_log().mutex);
  the_log().name = name ? name : DEFAULTLOGFILE;
}
