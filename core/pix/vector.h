#include <stddef.h>
#include <stdint.h>

// The loops here are plain C, shaped so that the compiler can vectorise them.
// A WIDE function also gets a version for AVX2, which gives the same results.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define WIDE __attribute__((target_clones("avx2", "default")))
#else
#define WIDE
#endif
#define INLINE static inline __attribute__((always_inline))

// A raster's stride is in bytes.
typedef struct {
	uint8_t *pix;
	int stride, width, height;
} raster;

typedef struct {
	int32_t y, from, to;
} span;

typedef struct {
	int32_t index, distance;
} match;

typedef struct {
	match first, second;
} matches;

matches pix_nearest(const uint64_t *to, const uint64_t *among, int count);
void pix_paint(raster to, raster mask, const uint8_t *colour);
void pix_amplify(raster to, raster from, const uint8_t *noise, const uint16_t *gains, int less);
void pix_warp_grey(raster to, raster from, const double *back);
void pix_warp_spans(raster to, raster from, const double *back, const span *spans, int count, int opaque);
void pix_box(raster to, raster from, int reach, uint16_t *scratch);
void pix_contrast(uint8_t *to, raster grey, const uint8_t *mean, const uint8_t *spread, float floor, float gain);
void pix_to_yuv(raster y, raster u, raster v, raster from);
