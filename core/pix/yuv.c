#include <string.h>

#include "vector.h"

// load has red in its lowest byte.
INLINE uint32_t load(const uint8_t *row, int x) {
	uint32_t pixel;
	memcpy(&pixel, row + 4 * x, 4);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	pixel = __builtin_bswap32(pixel);
#endif
	return pixel;
}

// pair adds two pixels' channels: the first and third from a shift of bits.
INLINE uint32_t pair(const uint8_t *row, int x, int shift) {
	return (load(row, 2 * x) >> shift & 0x00ff00ff) + (load(row, 2 * x + 1) >> shift & 0x00ff00ff);
}

INLINE uint8_t *row_of(raster r, int y) { return r.pix + (size_t)(y < 0 ? 0 : y < r.height ? y : r.height - 1) * r.stride; }

// The weights are BT.601's for limited range, times 32768.
WIDE void pix_to_yuv(raster y, raster u, raster v, raster from) {
	for (int row = 0; row < from.height; row++) {
		const uint8_t *in = row_of(from, row);
		uint8_t *restrict luma = row_of(y, row);
		for (int x = 0; x < from.width; x++) {
			uint32_t p = load(in, x);
			luma[x] = (8414 * (p & 255) + 16519 * (p >> 8 & 255) + 3208 * (p >> 16 & 255) + (33 << 14)) >> 15;
		}
		if (row % 2 == 0) continue;
		// Colour is from two columns of four rows, which weigh 1, 3, 3 and 1.
		const uint8_t *first = row_of(from, row - 2), *second = row_of(from, row - 1), *last = row_of(from, row + 1);
		uint8_t *restrict blueness = row_of(u, row / 2), *restrict redness = row_of(v, row / 2);
#pragma GCC ivdep
		for (int x = 0; x < u.width; x++) {
			uint32_t outer = pair(first, x, 0) + 3 * (pair(second, x, 0) + pair(in, x, 0)) + pair(last, x, 0);
			uint32_t inner = pair(first, x, 8) + 3 * (pair(second, x, 8) + pair(in, x, 8)) + pair(last, x, 8);
			int r = outer & 0xffff, g = inner & 0xffff, b = outer >> 16;
			blueness[x] = (14392 * b - 4857 * r - 9535 * g + (257 << 18)) >> 19;
			redness[x] = (14392 * r - 12052 * g - 2340 * b + (257 << 18)) >> 19;
		}
	}
}
