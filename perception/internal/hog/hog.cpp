#include <cstdint>
#include <opencv2/objdetect.hpp>

// Each of a point's 128 bins gives two of its 256 bits: whether it is over a low and a high threshold.
extern "C" int hog_describe(uint8_t *grey, int width, int height, const int32_t *xy, int count, uint64_t *bits) try {
	const int side = 28, cell = side / 4, directions = 8;
	const float low = 0.045f, high = 0.11f;
	cv::HOGDescriptor hog({side, side}, {side, side}, {cell, cell}, {cell, cell}, directions);
	hog.winSigma = side / 2;
	hog.signedGradient = true;
	std::vector<cv::Point> corners;
	for (int i = 0; i < count; i++) corners.emplace_back(xy[2 * i] - side / 2, xy[2 * i + 1] - side / 2);
	std::vector<float> bins;
	hog.compute(cv::Mat(height, width, CV_8U, grey), bins, {cell, cell}, {side / 2, side / 2}, corners);
	for (size_t i = 0; i < bins.size(); i++) bits[i / 32] |= uint64_t((bins[i] > low) + 2 * (bins[i] > high)) << (i % 32 * 2);
	return 1;
} catch (const cv::Exception &) {
	return 0;
}
