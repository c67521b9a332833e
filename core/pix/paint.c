#include "vector.h"

WIDE void pix_paint(raster to, raster mask, const uint8_t *colour) {
	const uint8_t paint[4] = {colour[0], colour[1], colour[2], 255}, opacity = colour[3];
	for (int y = 0; y < to.height; y++) {
		uint8_t *restrict out = to.pix + (size_t)y * to.stride;
		const uint8_t *restrict shares = mask.pix + (size_t)y * mask.stride;
		for (int x = 0; x < to.width; x++, out += 4) {
			uint8_t share = (uint16_t)(shares[x] * opacity) / 255, rest = 255 - share;
			for (int c = 0; c < 4; c++) out[c] = (uint16_t)(paint[c] * share + out[c] * rest + 127) / 255;
		}
	}
}

// The gains are in 4096ths, one for each byte of a row.
WIDE void pix_amplify(raster to, raster from, const uint8_t *noise, const uint16_t *gains, int less) {
	for (int y = 0; y < to.height; y++, noise += 4 * to.width) {
		uint8_t *restrict out = to.pix + (size_t)y * to.stride;
		const uint8_t *in = from.pix + (size_t)y * from.stride;
		for (int i = 0; i < 4 * to.width; i++) {
			int16_t level = ((uint32_t)(uint16_t)(in[i] << 4) * gains[i] >> 16) - less;
			level = (level > 0 ? level : 0) + noise[i];
			out[i] = level < 255 ? level : 255;
		}
	}
}
