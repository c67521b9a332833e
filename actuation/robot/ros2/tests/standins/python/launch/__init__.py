"""A stand-in for as much of ROS's launch as the kit's file uses."""

LaunchDescription = list
