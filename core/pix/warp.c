#include <string.h>

#include "vector.h"

// Pixels are warped in runs, so that the steps between stay in the cache.
enum { RUN = 256 };

// For each pixel: the top left of the four that it blends, and how far it lies
// towards the others, in 256ths.
typedef struct {
	int32_t offset[RUN];
	uint32_t right[RUN], down[RUN];
} places;

// fixed is a coordinate in 256ths, from 0 to most. NaN becomes 0.
INLINE int fixed(float at, float most) {
	at = at * 256 + 0.5f;
	at = at > 0 ? at : 0;
	return at < most ? at : most;
}

INLINE void locate(places *restrict p, raster from, int channels, const double *back, int left, int y, int n) {
	float du = back[0], dv = back[3], dw = back[6];
	float u0 = back[1] * y + back[2], v0 = back[4] * y + back[5], w0 = back[7] * y + back[8];
	float most_u = 256.f * (from.width - 1), most_v = 256.f * (from.height - 1);
	for (int i = 0; i < n; i++) {
		float x = left + i, scale = 1 / (w0 + dw * x);
		int u = fixed((u0 + du * x) * scale, most_u), v = fixed((v0 + dv * x) * scale, most_v);
		int column = u >> 8 < from.width - 2 ? u >> 8 : from.width - 2;
		int row = v >> 8 < from.height - 2 ? v >> 8 : from.height - 2;
		p->offset[i] = row * from.stride + column * channels;
		p->right[i] = u - 256 * column;
		p->down[i] = v - 256 * row;
	}
}

WIDE void pix_warp_grey(raster to, raster from, const double *back) {
	places p;
	uint8_t above[RUN][2], below[RUN][2];
	for (int y = 0; y < to.height; y++) {
		for (int x = 0; x < to.width; x += RUN) {
			int n = to.width - x < RUN ? to.width - x : RUN;
			locate(&p, from, 1, back, x, y, n);
			for (int i = 0; i < n; i++) {
				memcpy(above[i], from.pix + p.offset[i], 2);
				memcpy(below[i], from.pix + from.stride + p.offset[i], 2);
			}
			uint8_t *out = to.pix + (size_t)y * to.stride + x;
			for (int i = 0; i < n; i++) {
				uint16_t r = p.right[i], l = 256 - r;
				uint16_t top = above[i][0] * l + above[i][1] * r, bottom = below[i][0] * l + below[i][1] * r;
				out[i] = (top * (256 - p.down[i]) + bottom * p.down[i] + 32768) >> 16;
			}
		}
	}
}

// mix blends two pixels, two channels to each multiplication.
INLINE uint32_t mix(uint32_t a, uint32_t b, uint32_t share) {
	const uint32_t even = 0x00ff00ff, half = 0x00800080;
	uint32_t low = (a & even) * (256 - share) + (b & even) * share + half;
	uint32_t high = (a >> 8 & even) * (256 - share) + (b >> 8 & even) * share + half;
	return (low >> 8 & even) | (high & ~even);
}

// over lays premultiplied pixels on others.
INLINE void over(uint8_t *restrict out, const uint8_t *restrict top, int n) {
	for (int i = 0; i < 4 * n; i += 4) {
		for (int c = 0; c < 4; c++) {
			uint16_t through = out[i + c] * (255 - top[i + 3]) + 127, sum = top[i + c] + through / 255;
			out[i + c] = sum < 255 ? sum : 255;
		}
	}
}

WIDE void pix_warp_spans(raster to, raster from, const double *back, const span *spans, int count, int opaque) {
	places p;
	uint32_t above[RUN][2], below[RUN][2], warped[RUN];
	for (const span *s = spans; s < spans + count; s++) {
		for (int x = s->from; x < s->to; x += RUN) {
			int n = s->to - x < RUN ? s->to - x : RUN;
			locate(&p, from, 4, back, x, s->y, n);
			for (int i = 0; i < n; i++) {
				memcpy(above[i], from.pix + p.offset[i], 8);
				memcpy(below[i], from.pix + from.stride + p.offset[i], 8);
			}
			for (int i = 0; i < n; i++) {
				warped[i] = mix(mix(above[i][0], above[i][1], p.right[i]), mix(below[i][0], below[i][1], p.right[i]), p.down[i]);
			}
			uint8_t *out = to.pix + (size_t)s->y * to.stride + 4 * x;
			if (opaque) {
				memcpy(out, warped, 4 * n);
			} else {
				over(out, (uint8_t *)warped, n);
			}
		}
	}
}
