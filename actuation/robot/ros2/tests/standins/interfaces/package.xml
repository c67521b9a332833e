<?xml version="1.0"?>
<package format="3">
  <name>tci_standins</name>
  <version>1.0.0</version>
  <description>For tests only: the fields of Nav2's and control_msgs' types that the kit uses.</description>
  <maintainer email="tci@example.invalid">The tci project</maintainer>
  <license>See the tci repository</license>
  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <member_of_group>rosidl_interface_packages</member_of_group>
  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
