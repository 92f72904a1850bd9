// What the stand-ins for drivers share.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_int answer(const void* data, size_t size, size_t room, void* value, size_t* size_out) {
  if (value && room < size) return CL_INVALID_VALUE;
  if (value) memcpy(value, data, size);
  if (size_out) *size_out = size;
  return CL_SUCCESS;
}

#define TEXT(text) answer(text, strlen(text) + 1, room, value, size)
#define NUMBER(type, ...) answer((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), room, value, size)

// The first line of the copy is a comment that holds the options.
static void keep_source(const char* folder, const char* source, const char* options) {
  char path[4096];
  snprintf(path, sizeof path, "%s/XXXXXX.cl", folder);
  const int file = mkstemps(path, strlen(".cl"));
  dprintf(file, "//%s\n%s", options ? options : "", source);
  close(file);
}
