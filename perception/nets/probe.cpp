#include <cstdio>
#include <opencv2/dnn.hpp>

extern "C" int nets_probe(const char *file, int length, const int *input, int *output, char *message, int room) {
	try {
		cv::dnn::Net net = cv::dnn::readNetFromONNX(file, length);
		net.setInput(cv::Mat(4, input, CV_32F, cv::Scalar(0)));
		cv::Mat result = net.forward();
		for (int i = 0; i < 4 && result.dims == 4 && result.type() == CV_32F; i++) {
			output[i] = result.size[i];
		}
		return 0;
	} catch (const std::exception &e) {
		std::snprintf(message, room, "%s", e.what());
		return 1;
	}
}
