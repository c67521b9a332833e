# Where the base stands, in metres and degrees, as `ros2 run tf2_ros tf2_echo map base_link` prints it.
# The control should be in view from there. On a Stretch, that is to the base's right.
hall: {x: 1.5, y: -0.4, yaw: 90}
kitchen: {x: 6.2, y: 2.0, yaw: -180, frame: map}
