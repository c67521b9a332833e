<?xml version="1.0"?>
<package format="3">
  <name>tci_robot</name>
  <version>1.0.0</version>
  <description>The robot's end of the tci protocol, and a client of its daemon.</description>
  <maintainer email="tci@example.invalid">The tci project</maintainer>
  <license>See the tci repository</license>

  <exec_depend>python3-paho-mqtt</exec_depend>
  <exec_depend>python3-serial</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
