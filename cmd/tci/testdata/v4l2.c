// A stand-in for a V4L2 driver, loaded with LD_PRELOAD. It makes /dev/zero a
// 64 x 32 YUYV camera at 20 frames a second, whose light goes down and up every
// second. FFmpeg's own V4L2 code talks to it, and maps /dev/zero for its buffers.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <linux/videodev2.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <time.h>

enum { WIDTH = 64, HEIGHT = 32, SIZE = WIDTH * HEIGHT * 2, BUFFERS = 4 };
static unsigned char *buffers[BUFFERS];
static long delivered;

static int ours(int fd) {
	struct stat s;
	return fd >= 0 && fstat(fd, &s) == 0 && S_ISCHR(s.st_mode) && s.st_rdev == makedev(1, 5);
}

void *mmap64(void *at, size_t length, int protection, int flags, int fd, off_t offset) {
	void *(*real)(void *, size_t, int, int, int, off_t) = dlsym(RTLD_NEXT, "mmap64");
	if (!ours(fd)) return real(at, length, protection, flags, fd, offset);
	return buffers[offset / SIZE] = real(at, length, protection, flags, fd, 0);
}

static int dequeue(struct v4l2_buffer *b) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	long frame = now.tv_sec * 20 + now.tv_nsec / 50000000;
	if (frame == delivered) return errno = EAGAIN, -1;
	delivered = frame;
	b->index = frame % BUFFERS;
	b->bytesused = SIZE;
	b->timestamp = (struct timeval){now.tv_sec, frame % 20 * 50000};
	for (int i = 0; i < SIZE; i++) buffers[b->index][i] = i % 2 ? 128 : (i / 2 % WIDTH < 32 ? 100 : 200) / (1 + now.tv_sec % 2);
	return 0;
}

int ioctl(int fd, unsigned long request, void *argument) {
	if (!ours(fd)) return ((int (*)(int, unsigned long, void *))dlsym(RTLD_NEXT, "ioctl"))(fd, request, argument);
	struct v4l2_pix_format *pix = &((struct v4l2_format *)argument)->fmt.pix;
	struct v4l2_buffer *buffer = argument;
	switch ((unsigned)request) {
	case VIDIOC_QUERYCAP:
		((struct v4l2_capability *)argument)->capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
		return 0;
	case VIDIOC_G_INPUT:
		return *(int *)argument = 0;
	case VIDIOC_S_FMT:
	case VIDIOC_G_FMT:
		*pix = (struct v4l2_pix_format){WIDTH, HEIGHT, V4L2_PIX_FMT_YUYV, V4L2_FIELD_NONE};
		return 0;
	case VIDIOC_G_PARM:
		((struct v4l2_streamparm *)argument)->parm.capture.timeperframe = (struct v4l2_fract){1, 20};
		return 0;
	case VIDIOC_REQBUFS:
		((struct v4l2_requestbuffers *)argument)->count = BUFFERS;
		return 0;
	case VIDIOC_QUERYBUF:
		buffer->length = SIZE;
		buffer->m.offset = buffer->index * SIZE;
		return 0;
	case VIDIOC_DQBUF:
		return dequeue(buffer);
	case VIDIOC_ENUMINPUT:
	case VIDIOC_QBUF:
	case VIDIOC_STREAMON:
	case VIDIOC_STREAMOFF:
		return 0;
	}
	return errno = ENOTTY, -1;
}
