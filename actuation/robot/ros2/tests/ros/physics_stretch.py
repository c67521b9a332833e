"""The physics robot, behind the topics and actions of a Stretch's driver, a depth camera and Nav2.

Its arm points ahead and a Stretch's to the right, so base_link's x axis is the physics robot's left.
Usage: physics_stretch.py FOLDER SEED
"""

import json
import math
import sys
import threading
import time
from pathlib import Path

import numpy as np
from control_msgs.action import FollowJointTrajectory
from geometry_msgs.msg import TransformStamped
from nav2_msgs.action import DriveOnHeading, NavigateToPose, Spin
from nav2_msgs.msg import SpeedLimit
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Bool
from std_srvs.srv import Trigger
from tf2_ros import transform_of

from fake import ARM, LIFT, PAN, TILT, about_z
from tci_robot.physics.camera import Camera
from tci_robot.physics.hardware import Hardware, Pose
from tci_robot.physics.room import SIZE, Options
from tci_robot.physics.visit import Visit, write
from tci_robot.physics.world import World
from tci_robot.stroke import TICK
from tci_ros2.process import ros_node, spinning

# Each of a Stretch's joints, with the physics robot's and where that stands at the Stretch's zero.
JOINTS = {ARM: ("ahead", 0.12), LIFT: ("up", 0.3), PAN: ("pan", math.pi / 2), TILT: ("tilt", 0)}
TO_BASE_LINK = about_z(-math.pi / 2)
NAV2_SPIN, FRAME_SECONDS, STATE_SECONDS = 120, 0.15, 0.04


class Driver:
    def __init__(self, node, world, camera):
        self.node, self.world, self.camera, self.hardware = node, world, camera, Hardware(world, camera)
        self.speed_limit, self.stops = 0, 0
        kinds = {"/tf": TransformStamped, "/stretch/joint_states": JointState, "is_homed": Bool}
        kinds |= {"/head/image": Image, "/head/depth": Image, "/head/camera_info": CameraInfo}
        self.out = {topic: node.create_publisher(kind, topic, 10).publish for topic, kind in kinds.items()}
        node.create_subscription(SpeedLimit, "speed_limit", lambda m: setattr(self, "speed_limit", m.speed_limit), 10)
        node.create_service(Trigger, "/stop_the_robot", self.stop)
        self.serve("/stretch_controller/follow_joint_trajectory", FollowJointTrajectory, self.move_joints)
        self.serve("drive_on_heading", DriveOnHeading, lambda g: self.drive(Pose(y=g.target.x), g.speed))
        self.serve("backup", DriveOnHeading, lambda g: self.drive(Pose(y=-g.target.x), g.speed))
        self.serve("spin", Spin, lambda g: self.drive(Pose(yaw=math.degrees(g.target_yaw)), 1))
        self.serve("navigate_to_pose", NavigateToPose, self.navigate)

    def serve(self, name, kind, ticks):
        """Each tick yields an error code, or 0 to go on."""

        def execute(handle):
            for code in ticks(handle.request):
                if code or handle.is_cancel_requested:
                    (handle.abort if code else handle.canceled)()
                    return kind.Result(error_code=code)
                time.sleep(TICK / 2)
            self.hardware.settle()
            handle.succeed()
            return kind.Result()

        options = {"cancel_callback": lambda _: CancelResponse.ACCEPT, "callback_group": ReentrantCallbackGroup()}
        ActionServer(self.node, kind, name, execute, **options)

    def stop(self, _request, response):
        self.stops += 1
        return response

    def drive(self, step, speed):
        start = self.hardware.odometry
        ticks = max(1, math.ceil(max(math.hypot(step.x, step.y) / speed, abs(step.yaw) / NAV2_SPIN) / TICK))
        for share in np.linspace(0, 1, ticks + 1)[1:]:
            to = start.then(Pose(share * step.x, share * step.y, share * step.yaw))
            yield 0 if self.hardware.drive(self.hardware.odometry.to(to)) else 723

    def navigate(self, goal):
        assert goal.pose.header.frame_id == "map"
        p, q = goal.pose.pose.position, goal.pose.pose.orientation
        x, y, yaw = self.world.joints("x", "y", "yaw")
        step = Pose(x, y, math.degrees(yaw)).to(Pose(p.x, p.y, math.degrees(2 * math.atan2(q.z, q.w)) - 90))
        while not self.speed_limit:
            yield 0
        yield from self.drive(step, self.speed_limit)

    def move_joints(self, goal):
        point, stops = goal.trajectory.points[0], self.stops
        names, zeros = zip(*(JOINTS[name] for name in goal.trajectory.joint_names), strict=True)
        start = np.array([self.world.data.actuator(name).ctrl[0] for name in names])
        end = np.add(point.positions, zeros)
        ticks = max(1, math.ceil(np.abs(end - start).max() / (point.velocities[0] * TICK)))
        for goals in np.linspace(start, end, ticks + 1)[1:]:
            self.world.advance(TICK, **dict(zip(names, goals, strict=True)))
            touching = point.effort and self.hardware.force() >= point.effort[0]
            yield 100 if touching else -1 if self.stops != stops else 0

    def publish_state(self):
        with self.world.lock:
            stamp = self.node.get_clock().now().to_msg()
            positions = [float(self.world.joints(name)[0] - zero) for name, zero in JOINTS.values()]
            base, (rotation, place) = self.hardware.odometry, self.hardware.camera_pose()
            tip = self.world.joints("ahead", "left", "up")
        for link in (
            ("odom", "base_link", stamp, about_z(math.radians(base.yaw + 90)), (base.x, base.y, 0)),
            ("base_link", "optical", stamp, TO_BASE_LINK @ rotation, TO_BASE_LINK @ place),
            ("base_link", "link_grasp_center", stamp, np.eye(3), TO_BASE_LINK @ tip),
        ):
            self.out["/tf"](transform_of(*link))
        state = JointState(name=list(JOINTS), position=positions)
        state.header.stamp = stamp
        self.out["/stretch/joint_states"](state)
        self.out["is_homed"](Bool(data=True))

    def film(self, ending):
        shown, due = None, 0
        while not ending.wait(due - time.monotonic()):
            due, stamp = time.monotonic() + FRAME_SECONDS, self.node.get_clock().now().to_msg()
            if shown != self.world.version:
                shown, colour = self.world.version, image_of(self.camera.colour(), "rgb8")
                depth = image_of(np.rint(np.minimum(self.camera.depth(), 60) * 1000).astype("<u2"), "16UC1")
            info = CameraInfo(width=SIZE[0], height=SIZE[1], k=[float(k) for k in self.hardware.lens.k])
            for topic, message in ("/head/camera_info", info), ("/head/depth", depth), ("/head/image", colour):
                message.header.stamp, message.header.frame_id = stamp, "optical"
                self.out[topic](message)


def image_of(pixels, encoding):
    image = Image(height=pixels.shape[0], width=pixels.shape[1], encoding=encoding, step=pixels[0].nbytes)
    image.data.frombytes(pixels.tobytes())
    return image


def main(folder, seed):
    world = World(Options(seed))
    camera = Camera(world)
    Visit(world, camera, folder).teach_light()
    world.reset()
    spots = {"hall": world.facing("rocker", 1), "workshop": world.facing("lever", 1)}
    places = {name: {"x": x, "y": y, "yaw": math.degrees(yaw) + 90} for name, (x, y, yaw) in spots.items()}
    (folder / "places.yaml").write_text(json.dumps(places))
    with ros_node("physics_stretch") as node:
        driver = Driver(node, world, camera)
        with spinning(node, MultiThreadedExecutor(4)) as ending:
            filming = threading.Thread(target=driver.film, args=(ending,))
            filming.start()
            while not ending.wait(STATE_SECONDS):
                driver.publish_state()
                base = world.joints("x", "y").tolist()
                write(folder / "truth.json", state=world.state, contacts=world.contacts, base=base)
            filming.join()
    camera.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
