#include "vector.h"

// mirror reflects an index about the first and last of n.
INLINE int mirror(int i, int n) { return i < 0 ? -i : i >= n ? 2 * n - 2 - i : i; }

INLINE const uint8_t *row_of(raster r, int y) { return r.pix + (size_t)mirror(y, r.height) * r.stride; }

INLINE void box(raster to, raster from, int reach, uint16_t *scratch) {
	int width = from.width;
	uint16_t *restrict columns = scratch + reach;
	float share = 1.f / ((2 * reach + 1) * (2 * reach + 1));
	for (int y = -reach; y < reach; y++) {
		const uint8_t *row = row_of(from, y);
		for (int x = 0; x < width; x++) columns[x] += row[x];
	}
	for (int y = 0; y < from.height; y++) {
		const uint8_t *entering = row_of(from, y + reach), *leaving = row_of(from, y - reach);
		for (int x = 0; x < width; x++) columns[x] += entering[x];
		for (int i = 1; i <= reach; i++) {
			columns[-i] = columns[i];
			columns[width - 1 + i] = columns[width - 1 - i];
		}
		uint8_t *out = to.pix + (size_t)y * to.stride;
#pragma GCC ivdep
		for (int x = 0; x < width; x++) {
			uint16_t sum = 0;
#pragma GCC unroll 15
			for (int i = -reach; i <= reach; i++) sum += columns[x + i];
			out[x] = (int)(sum * share + 0.5f);
		}
		for (int x = 0; x < width; x++) columns[x] -= leaving[x];
	}
}

// The scratch holds width + 2 * reach zeros. Only a constant reach is
// vectorised well, so those in use are spelt out.
WIDE void pix_box(raster to, raster from, int reach, uint16_t *scratch) {
	switch (reach) {
	case 2: box(to, from, 2, scratch); break;
	case 7: box(to, from, 7, scratch); break;
	default: box(to, from, reach, scratch);
	}
}

WIDE void pix_contrast(uint8_t *restrict to, raster grey, const uint8_t *mean, const uint8_t *spread, float floor, float gain) {
	for (int y = 0; y < grey.height; y++, to += grey.width, mean += grey.width, spread += grey.width) {
		const uint8_t *row = row_of(grey, y);
		for (int x = 0; x < grey.width; x++) {
			int level = (row[x] - mean[x]) * gain / (spread[x] + floor) + 128.5f;
			to[x] = level < 0 ? 0 : level > 255 ? 255 : level;
		}
	}
}
