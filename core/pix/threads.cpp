#include <opencv2/core/utility.hpp>

// gocv 0.31 does not wrap this.
extern "C" void pix_use_one_thread(void) { cv::setNumThreads(0); }
