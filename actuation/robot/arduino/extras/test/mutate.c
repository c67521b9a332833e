// A short, seeded run of the fuzz target that needs no clang. It spoils the messages of the test vectors.
#include "check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
extern unsigned long fuzz_starts;

enum { ROUNDS = 5000, MAX_CASES = 128, MAX_INPUT = 8192 };

static char seeds[MAX_CASES][MAX_INPUT];

static size_t below(size_t limit) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (size_t)(state >> 33) % limit;
}

static size_t read_seeds(const char *path) {
  FILE *file = fopen(path, "r");
  CHECK(file);
  size_t count = 0;
  for (char line[LONGEST_LINE]; fgets(line, sizeof line, file);) {
    count += strncmp(line, "case ", 5) == 0;
    const char *step = line[0] == '>' ? line + 2 : strncmp(line, "finish ", 7) == 0 ? "=\n" : "";
    if (strncmp(line, "clock ", 6) == 0) step = "+\n";
    CHECK(count < MAX_CASES && strlen(seeds[count]) + strlen(step) < MAX_INPUT / 2);
    strcat(seeds[count], step);
  }
  CHECK(count > 0 && fclose(file) == 0);
  return count;
}

static size_t spoil(char *input, size_t size) {
  static const char *const pieces[] = {"\n+++++++++\n", "\n=\n", "\n_\n",   "\n~\n",      "\n!",    "\\ud83d\\ude00",
                                       "\\u00",         "\\",    "[[[[",    "{\"a\":",    "\"",     "@",
                                       "null",          "-",     "1.5e+99", "4294967295", ",\"x\":"};
  size_t at = below(size + 1), cut = below(3), from = below(size + 1), length = 1;
  char piece[256] = {(char)below(256)};
  if (below(2)) {
    length = strlen(strcpy(piece, pieces[below(sizeof pieces / sizeof *pieces)]));
  } else if (below(2)) {
    length = below(sizeof piece) % (size - from + 1);
    memcpy(piece, input + from, length);
  }
  if (at + cut > size) cut = 0;
  memmove(input + at + length, input + at + cut, size - at - cut);
  memcpy(input + at, piece, length);
  return size + length - cut;
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  size_t count = read_seeds(argv[1]);
  for (int round = 0; round < ROUNDS; round++) {
    char input[MAX_INPUT];
    size_t size = strlen(strcpy(input, seeds[1 + below(count)]));
    for (size_t times = 1 + below(8); times > 0; times--) size = spoil(input, size);
    LLVMFuzzerTestOneInput((const uint8_t *)input, size);
  }
  printf("%d inputs started %lu commands\n", ROUNDS, fuzz_starts);
  CHECK(fuzz_starts > ROUNDS / 10);  // Or else the inputs do not reach the rules.
  return 0;
}
