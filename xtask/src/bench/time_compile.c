/* time_compile REPS < FILE.ll: prints the best microseconds of dxil_compile. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "dxil.h"

static char text[16 << 20];

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e6 + time.tv_nsec / 1e3;
}

int main(int argc, char **argv) {
  size_t size = fread(text, 1, sizeof text, stdin);
  DxilCompiler *compiler = dxil_compiler_new(NULL, 0);
  double best = 1e30;
  for (int reps = argc > 1 ? atoi(argv[1]) : 1; reps > 0; reps--) {
    double start = now();
    DxilResult *shader = dxil_compile(compiler, NULL, text, size);
    if (shader->status != DXIL_STATUS_OK) return fputs(shader->error, stderr), 1;
    dxil_result_free(shader);
    double time = now() - start;
    if (time < best) best = time;
  }
  printf("%f\n", best);
  dxil_compiler_free(compiler);
  return 0;
}
