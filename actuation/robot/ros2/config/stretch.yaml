# Every parameter, at its default. The defaults are for a Stretch. Units are metres, seconds, newtons and degrees.
tci_robot:
  ros__parameters:
    name: stretch
    max_force: 8.0
    max_travel: 1.5
    max_speed: 0.2
    max_spin: 60.0

    base: nav2                # Or cmd_vel, which sees no obstacles.
    places: ""                # A file such as places.yaml. Without it, go_to is not offered.
    cmd_vel_topic: /stretch/cmd_vel
    stamped: false            # Whether that topic takes TwistStamped.
    nav2_spin: 57.3           # The behaviour server's max_rotational_vel. A turn that must be slower is refused.
    odom_frame: odom
    base_frame: base_link
    facing: -90.0             # Where the robot works, from the base's x axis. Use 0 if that is straight ahead.
    stand_off: 0.65           # From the base's origin to a panel, after an approach.

    camera: ""                # tci's name for this camera, if an aim from any other must be refused.
    depth_topic: /camera/aligned_depth_to_color/image_raw
    camera_info_topic: /camera/color/camera_info
    depth_skew: 0.15          # The most time between a frame and its depth image.

    stretch: true             # Whether there is a Stretch driver, with its arm, head and runstop.
    joint_states_topic: /stretch/joint_states
    tip_frame: link_grasp_center
    tip_offset: 0.0           # How far the fingertip sticks out past that frame.
    overtravel: 0.02          # How far a stroke may go past the surface that the depth image shows.
    # A stroke stops at an effort of effort_in_air + newtons * effort_per_newton, in the driver's unit.
    # Measure both. While effort_per_newton is 0, press is not offered.
    effort_in_air: 0.0
    effort_per_newton: 0.0
