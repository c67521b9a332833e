#include "vector.h"

// Each descriptor is four words. Of two that are as near, the earlier wins.
WIDE matches pix_nearest(const uint64_t *to, const uint64_t *among, int count) {
	matches best = {{0, INT32_MAX}, {0, INT32_MAX}};
	for (int i = 0; i < count; i++, among += 4) {
		match m = {i, 0};
		for (int word = 0; word < 4; word++) m.distance += __builtin_popcountll(to[word] ^ among[word]);
		if (m.distance >= best.second.distance) continue;
		best = m.distance < best.first.distance ? (matches){m, best.first} : (matches){best.first, m};
	}
	return best;
}
