"""Lets tci drive a ROS 2 robot. Only node, rclpy_ports and image_to_rtsp import ROS."""
