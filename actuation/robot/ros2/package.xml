<?xml version="1.0"?>
<package format="3">
  <name>tci_ros2</name>
  <version>1.0.0</version>
  <description>Lets tci drive a ROS 2 robot, and offers it as an action. Its video bridge also needs PyAV, from pip.</description>
  <maintainer email="tci@example.invalid">The tci project</maintainer>
  <license>See the tci repository</license>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>control_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>nav2_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tci_interfaces</exec_depend>
  <exec_depend>tci_robot</exec_depend>
  <exec_depend>tf2_ros_py</exec_depend>
  <exec_depend>trajectory_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
