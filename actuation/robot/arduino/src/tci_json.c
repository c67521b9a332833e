// Reads JSON values from text that ends in a zero, by the strict grammar.
#include <float.h>
#include <stdlib.h>

#include "tci_internal.h"

// How deep an unknown field may nest. Each level costs stack.
enum { MAX_DEPTH = 8 };

static char peek(char **at) {
  char *next = *at;
  while (*next == ' ' || *next == '\t' || *next == '\r' || *next == '\n') next++;
  *at = next;
  return *next;
}

bool tci_json_take(char **at, char symbol) {
  if (peek(at) != symbol) return false;
  ++*at;
  return true;
}

static bool take_word(char **at, const char *word) {
  peek(at);
  char *next = *at;
  for (; flash_byte(word); word++, next++) {
    if ((uint8_t)*next != flash_byte(word)) return false;
  }
  *at = next;
  return true;
}

bool tci_json_null(char **at) { return peek(at) == 'n' && take_word(at, TEXT("null")); }

bool tci_json_bool(char **at, bool *value) {
  *value = take_word(at, TEXT("true"));
  return *value || take_word(at, TEXT("false"));
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Returns the end of one or more digits, or NULL.
static char *digits_end(char *next) {
  if (!is_digit(*next)) return NULL;
  while (is_digit(*next)) next++;
  return next;
}

static bool skip_number(char **at) {
  char *next = *at;
  if (*next == '-') next++;
  next = *next == '0' ? next + 1 : digits_end(next);
  if (next && *next == '.') next = digits_end(next + 1);
  if (next && (*next == 'e' || *next == 'E')) next = digits_end(next + 1 + (next[1] == '+' || next[1] == '-'));
  if (next) *at = next;
  return next != NULL;
}

// A fraction or an exponent is left unread, and fails as the next symbol.
static bool read_digits(char **at, uint32_t *value) {
  char *next = *at;
  uint32_t sum = 0;
  if (!is_digit(*next) || (*next == '0' && is_digit(next[1]))) return false;
  for (; is_digit(*next); next++) {
    uint8_t digit = (uint8_t)(*next - '0');
    if (sum > UINT32_MAX / 10 || (sum == UINT32_MAX / 10 && digit > UINT32_MAX % 10)) return false;
    sum = sum * 10 + digit;
  }
  *at = next;
  *value = sum;
  return true;
}

bool tci_json_unsigned(char **at, uint32_t *value) {
  peek(at);
  return read_digits(at, value);
}

bool tci_json_signed(char **at, int32_t *value) {
  bool negative = tci_json_take(at, '-');
  uint32_t size;
  if (!read_digits(at, &size) || size > INT32_MAX) return false;
  *value = negative ? -(int32_t)size : (int32_t)size;
  return true;
}

bool tci_json_float(char **at, float *value) {
  peek(at);
  const char *start = *at;
  if (!skip_number(at)) return false;
  double number = strtod(start, NULL);
  if (!(number >= -FLT_MAX && number <= FLT_MAX)) return false;
  *value = (float)number;
  return true;
}

// Reads \uXXXX.
static bool read_unit(const char *from, uint16_t *unit) {
  return from[0] == '\\' && from[1] == 'u' && tci_hex(from + 2, unit);
}

static char *put_utf8(char *to, uint32_t point) {
  uint8_t more = (point > 0x7F) + (point > 0x7FF) + (point > 0xFFFF);
  for (uint8_t i = more; i > 0; i--, point >>= 6) to[i] = (char)(0x80 | (point & 0x3F));
  *to = (char)(more ? 0xFF80 >> more | point : point);
  return to + more + 1;
}

// Reads one escape, or a pair of surrogates, and returns its code point. It returns 0 for a bad escape.
static uint32_t read_escape(char **from) {
  static const char pairs[] FLASH = "\"\"\\\\//b\bf\fn\nr\rt\t";
  uint16_t unit, low;
  if (!read_unit(*from, &unit)) {
    const char *pair = pairs;
    while (flash_byte(pair) && flash_byte(pair) != (uint8_t)(*from)[1]) pair += 2;
    if (!flash_byte(pair)) return 0;
    *from += 2;
    return flash_byte(pair + 1);
  }
  *from += 6;
  if ((unit & 0xFC00) == 0xD800 && read_unit(*from, &low) && (low & 0xFC00) == 0xDC00) {
    *from += 6;
    return 0x10000 + ((uint32_t)(unit & 0x3FF) << 10 | (low & 0x3FF));
  }
  // A zero would cut the text short, so that "press\u0000x" became "press".
  return unit == 0 || (unit & 0xF800) == 0xD800 ? 0xFFFD : unit;
}

const char *tci_json_string(char **at) {
  if (!tci_json_take(at, '"')) return NULL;
  char *text = *at, *from = text, *to = text;
  while (*from != '"') {
    if ((uint8_t)*from < ' ') return NULL;
    if (*from != '\\') {
      *to++ = *from++;
      continue;
    }
    *at = from;
    uint32_t point = read_escape(at);
    if (!point) return NULL;
    from = *at;
    to = put_utf8(to, point);
  }
  *to = 0;
  *at = from + 1;
  return text;
}

static bool skip(char **at, uint8_t depth) {
  bool unused;
  char first = peek(at);
  if (first == '"') return tci_json_string(at) != NULL;
  if (first != '[' && first != '{') return skip_number(at) || tci_json_null(at) || tci_json_bool(at, &unused);
  if (depth == MAX_DEPTH) return false;
  char last = first == '[' ? ']' : '}';
  ++*at;
  if (tci_json_take(at, last)) return true;
  do {
    if (first == '{' && !(tci_json_string(at) && tci_json_take(at, ':'))) return false;
    if (!skip(at, depth + 1)) return false;
  } while (tci_json_take(at, ','));
  return tci_json_take(at, last);
}

bool tci_json_skip(char **at) { return skip(at, 0); }
