/* Compiles a file of LLVM IR to a container, checks it, and describes it.
 *
 *   cargo build --release -p dxil-capi
 *   cc dxil/capi/examples/compile.c -Idxil/capi/include target/release/libdxil_capi.a -lm -o compile
 *   ./compile dxil/tests/data/scale.ll scale.dxil
 */
#include <stdio.h>
#include <stdlib.h>

#include "dxil.h"

static char *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file) return NULL;
  long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  char *text = length < 0 ? NULL : malloc((size_t)length + 1);
  rewind(file);
  *size = text ? fread(text, 1, (size_t)length, file) : 0;
  fclose(file);
  return text;
}

static bool write_file(const char *path, const void *data, size_t size) {
  FILE *file = fopen(path, "wb");
  bool written = file && fwrite(data, 1, size, file) == size;
  if (file && fclose(file) != 0) written = false;
  if (!written) perror(path);
  return written;
}

/* Prints a result's text or its error, and frees it. */
static bool show(DxilResult *result) {
  bool ok = result->status == DXIL_STATUS_OK;
  fprintf(ok ? stdout : stderr, "%s\n", ok ? (const char *)result->data : result->error);
  dxil_result_free(result);
  return ok;
}

int main(int argc, char **argv) {
  size_t size = 0;
  char *text = argc == 3 ? read_file(argv[1], &size) : NULL;
  if (!text) {
    fprintf(stderr, "usage: compile IN.ll OUT.dxil, where IN.ll can be read\n");
    return 2;
  }

  DxilOptions options = {.target = "cs_6_6"};
  DxilCompiler *compiler = dxil_compiler_new(&options, sizeof options);
  DxilResult *shader = dxil_compile(compiler, argv[1], text, size);
  for (size_t i = 0; i < shader->diagnostic_count; i++) {
    const DxilDiagnostic *cause = &shader->diagnostics[i];
    fprintf(stderr, "%s(%zu,%zu): error: %s\n", argv[1], cause->line, cause->column, cause->message);
  }

  /* shader->data and shader->size are what D3D12_SHADER_BYTECODE wants. */
  bool ok = shader->status == DXIL_STATUS_OK && write_file(argv[2], shader->data, shader->size) &&
            show(dxil_validate(shader->data, shader->size)) &&
            show(dxil_reflect(shader->data, shader->size)) &&
            show(dxil_disassemble(shader->data, shader->size));

  dxil_result_free(shader);
  dxil_compiler_free(compiler);
  free(text);
  return ok ? 0 : 1;
}
