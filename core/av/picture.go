package av

/*
#include <libavutil/frame.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

// Size, format and colour space come from each frame: cameras change them mid-stream.
static int convert(const AVFrame *f, enum AVPixelFormat format, int full, uint8_t *const *planes, const int *strides) {
	struct SwsContext *scaler = sws_getContext(f->width, f->height, f->format, f->width, f->height, format, SWS_BILINEAR, NULL, NULL, NULL);
	if (!scaler) return AVERROR(EINVAL);
	const int *matrix = sws_getCoefficients(f->colorspace);
	sws_setColorspaceDetails(scaler, matrix, f->color_range == AVCOL_RANGE_JPEG, matrix, full, 0, 1 << 16, 1 << 16);
	int code = sws_scale(scaler, (const uint8_t *const *)f->data, f->linesize, 0, f->height, planes, strides);
	sws_freeContext(scaler);
	return code;
}

static int to_packed(const AVFrame *f, enum AVPixelFormat format, void *pix, int stride) {
	uint8_t *planes[4] = {pix};
	int strides[4] = {stride};
	return convert(f, format, 1, planes, strides);
}

static int make_planar(AVFrame *out, int width, int height, enum AVColorSpace space) {
	out->width = width;
	out->height = height;
	out->format = AV_PIX_FMT_YUV420P;
	out->color_range = AVCOL_RANGE_MPEG;
	out->colorspace = space;
	return av_frame_get_buffer(out, 0);
}

static int to_planar(const AVFrame *f, AVFrame *out) {
	int code = make_planar(out, f->width, f->height, f->colorspace);
	return code < 0 ? code : convert(f, out->format, 0, out->data, out->linesize);
}

static int from_pixels(uint8_t *pix, int stride, int width, int height, AVFrame *out) {
	AVFrame f = {.data = {pix}, .linesize = {stride}, .width = width, .height = height,
		.format = AV_PIX_FMT_RGBA, .colorspace = AVCOL_SPC_UNSPECIFIED};
	return to_planar(&f, out);
}
*/
import "C"

import (
	"image"
	"unsafe"

	"tci/core/pix"
)

// Picture is a decoded frame as the decoder left it. Its colour is converted
// only when asked.
type Picture struct{ frame *C.AVFrame }

// PictureOf converts an image, which must not be empty.
func PictureOf(img *image.RGBA) (*Picture, error) {
	silence() // On arm64, each conversion would warn that it is not accelerated.
	size := img.Rect.Size()
	if size.X%2 != 0 || size.Y%2 != 0 {
		return scaledPictureOf(img)
	}
	p := &Picture{C.av_frame_alloc()}
	if code := C.make_planar(p.frame, C.int(size.X), C.int(size.Y), C.AVCOL_SPC_UNSPECIFIED); code < 0 {
		p.Close()
		return nil, failure("converting colour", code)
	}
	to := p.Planes()
	pix.ToYUV([3][]byte{to[0].Pix, to[1].Pix, to[2].Pix}, [3]int{to[0].Stride, to[1].Stride, to[2].Stride}, img)
	return p, nil
}

// scaledPictureOf takes any size, but is slow.
func scaledPictureOf(img *image.RGBA) (*Picture, error) {
	p := &Picture{C.av_frame_alloc()}
	if code := C.from_pixels((*C.uint8_t)(&img.Pix[0]), C.int(img.Stride), C.int(img.Rect.Dx()), C.int(img.Rect.Dy()), p.frame); code < 0 {
		p.Close()
		return nil, failure("converting colour", code)
	}
	return p, nil
}

// Size is in pixels.
func (p *Picture) Size() image.Point { return image.Pt(int(p.frame.width), int(p.frame.height)) }

// Clone shares the pixels.
func (p *Picture) Clone() *Picture { return &Picture{C.av_frame_clone(p.frame)} }

// Close frees the pixels, unless a clone has them. The picture may be nil.
func (p *Picture) Close() {
	if p != nil {
		free(p.frame)
	}
}

// The vector code in libswscale writes a little past the last row.
const slack = 128

// Image converts the picture to sRGB.
func (p *Picture) Image() (*image.RGBA, error) {
	size := p.Size()
	length := size.X * size.Y * 4
	img := &image.RGBA{Pix: make([]byte, length, length+slack), Stride: size.X * 4, Rect: image.Rectangle{Max: size}}
	var code C.int
	if curve := curves[p.frame.color_trc]; curve == nil {
		code = C.to_packed(p.frame, C.AV_PIX_FMT_RGBA, unsafe.Pointer(&img.Pix[0]), C.int(img.Stride))
	} else {
		deep := make([]uint16, size.X*size.Y*3, size.X*size.Y*3+slack)
		code = C.to_packed(p.frame, C.AV_PIX_FMT_RGB48LE, unsafe.Pointer(&deep[0]), C.int(size.X*6))
		toneMap(img.Pix, deep, curve())
	}
	if code < 0 {
		return nil, failure("converting colour", code)
	}
	return img, nil
}

// Plane is one of a picture's channels. It lasts as long as the picture.
type Plane struct {
	Pix    []byte
	Stride int
	Size   image.Point
}

// Planar returns the picture as 8-bit Y, U and V planes, which is a clone for
// nearly every camera.
func (p *Picture) Planar() (*Picture, error) {
	switch p.frame.format {
	case C.AV_PIX_FMT_YUV420P, C.AV_PIX_FMT_YUVJ420P, C.AV_PIX_FMT_YUV422P, C.AV_PIX_FMT_YUVJ422P, C.AV_PIX_FMT_YUV444P, C.AV_PIX_FMT_YUVJ444P:
		if p.frame.linesize[0] > 0 {
			return p.Clone(), nil
		}
	}
	planar := &Picture{C.av_frame_alloc()}
	if code := C.to_planar(p.frame, planar.frame); code < 0 {
		planar.Close()
		return nil, failure("converting colour", code)
	}
	return planar, nil
}

// Planes returns Y, U and V. The picture must come from Planar or PictureOf.
func (p *Picture) Planes() (planes [3]Plane) {
	format, size := C.av_pix_fmt_desc_get(C.enum_AVPixelFormat(p.frame.format)), p.Size()
	for i := range planes {
		if i == 1 {
			size = image.Pt(-(-size.X >> format.log2_chroma_w), -(-size.Y >> format.log2_chroma_h))
		}
		stride := int(p.frame.linesize[i])
		planes[i] = Plane{unsafe.Slice((*byte)(p.frame.data[i]), stride*size.Y), stride, size}
	}
	return planes
}

// ToRGB returns the rows that take Y, U, V, 1 of a planar picture to R, G and B.
func (p *Picture) ToRGB() [3][4]float64 {
	// The table holds the chroma weights of limited range, times 65536.
	table := unsafe.Slice(C.sws_getCoefficients(C.int(p.frame.colorspace)), 4)
	luma, black, chroma := 255.0/219, 16.0, 1.0/65536
	if p.frame.color_range == C.AVCOL_RANGE_JPEG {
		luma, black, chroma = 1, 0, chroma*224/255
	}
	row := func(u, v C.int) [4]float64 {
		return [4]float64{luma, float64(u) * chroma, float64(v) * chroma, -luma*black - 128*float64(u+v)*chroma}
	}
	return [3][4]float64{row(0, table[0]), row(-table[2], -table[3]), row(table[1], 0)}
}
