cmake_minimum_required(VERSION 3.16)
project(tci_standins)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(trajectory_msgs REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME}
  action/DriveOnHeading.action action/FollowJointTrajectory.action action/NavigateToPose.action action/Spin.action
  msg/SpeedLimit.msg
  DEPENDENCIES geometry_msgs trajectory_msgs)

ament_package()
